"""The signs, in a page that was not rendered, that its list grows as it is scrolled."""

import re

from extraction.pages.appearance import is_hidden
from extraction.pages.button_places import ButtonPlaces
from extraction.pages.nodes import Node, attribute, attributes_of
from extraction.pages.pager_words import MAX_LABEL_LENGTH

# What the page watches, to learn that the reader has reached the end.
_END_MARKS = (
    "[id*=sentinel i], [class*=sentinel i], [id*=infinite i], [class*=infinite i], [data-infinite-scroll], "
    "[hx-trigger*=revealed], [hx-trigger*=intersect], turbo-frame[loading=lazy][src]"
)
# A script that does all three watches the scrolling, asks for data and adds it to the page.
_STEPS = (
    re.compile(r"""IntersectionObserver|\bonscroll\b|\(\s*["']scroll["']|\.scroll\(\s*(?:function|\()"""),
    re.compile(r"\bfetch\(|XMLHttpRequest|\$\.(?:ajax|get|post)|\baxios\b"),
    re.compile(r"insertAdjacentHTML|\.append(?:Child|To)?\(|innerHTML\s*\+="),
)
# In characters. A longer script is a bundle, which does all three for other ends.
_MAX_SCRIPT = 4000


def grows_by_scrolling(root: Node) -> bool:
    scripts = (text for script in root.css("script") if len(text := script.text()) <= _MAX_SCRIPT)
    if any(all(step.search(script) for step in _STEPS) for script in scripts):
        return True
    marks = [node for node in root.css(_END_MARKS) if not is_hidden(node, attributes_of(node))]
    if any(attribute(node, "hx-get") and node.tag in ("li", "tr") for node in marks):
        return True  # the last record is its own mark
    marks = [node for node in marks if len(node.text().strip()) < MAX_LABEL_LENGTH]
    places = ButtonPlaces(root) if marks else None
    return any(places and places.list_by(node, may_precede=False, is_sure=False) for node in marks)
