"""Whether a page is only a frame that its scripts fill."""

import re
from collections import Counter

from extraction.pages.model import Line, Page
from extraction.pages.nodes import Node, attribute, contents

_FRAME = {"header", "footer", "aside", "thead", "th", "label", "button", "dialog"}
_CONTAINERS = {"div", "main", "section", "ul", "ol", "table", "tbody"}
_MENU_ENTRY_TOKENS = 3
_LIST_LINES = 5
_BARE_TOKENS = 40
_THIN_TOKENS = 300

_MOUNT = re.compile(
    r"_*(?:app|root|next|nuxt|gatsby|svelte|main|content|results?|list|listings?|items|products|catalog(?:ue)?)"
    r"(?:[-_]?(?:app|root|container|list|grid|mount))?|(?:react|vue|ng|ember|q)[-_]?(?:app|root)",
    re.IGNORECASE,
)
_MOUNT_TAGS = {"main", "tbody", "app-root", "router-outlet", "router-view", "ng-view", "ui-view"}
_MOUNT_ATTRIBUTES = {"ng-view", "ui-view", "data-reactroot", "data-react-class", "data-v-app", "hx-get"}
_WAITING_CLASS = re.compile(r"spinner|skeleton|\bloading\b|\bloader\b")
_WAITING = re.compile(
    r"(?:loading|please wait|wird geladen|lädt|laden|chargement|cargando|carregando|caricamento|ładowanie"
    r"|загрузка|yükleniyor)(?:(?: \w+){0,3} ?(?:\.\.\.|…)|\W*)"
    r"|(?:正在加载|加载中|載入中|読み込み中|로딩 ?중)\W*",
    re.IGNORECASE,
)
_TEMPLATE = re.compile(r"\{\{[^{}]{1,100}\}\}")
_CODE = {"code", "pre", "kbd", "samp", "tt"}
_DATA_SCRIPT = re.compile("json|template", re.IGNORECASE)


def has_scripts(root: Node) -> bool:
    return not all(_DATA_SCRIPT.search(attribute(node, "type")) for node in root.css("script"))


def looks_like_shell(root: Node, page: Page) -> bool:
    """True where the page has scripts, no list outside its menus, and a place that waits to be filled."""
    content = _content_lines(page)
    if content is None or not has_scripts(root):
        return False
    if not page.tokens or any(_is_unfilled(page, line) for line in page.lines):
        return True
    if any("javascript" in node.text().lower() for node in root.css("noscript")):
        return True
    is_bare = sum(line.last - line.first for line in content) <= _BARE_TOKENS and len(content) < 3
    return any(_is_mount(node, is_bare=is_bare) for node in root.css("*"))


def _content_lines(page: Page) -> list[Line] | None:
    """The lines outside menus, headers and footers; None as soon as they make a list or a long text."""
    content, size = [], 0
    kinds: Counter[tuple[str, str]] = Counter()
    for line in page.lines:
        if not _is_frame(page, line) and not _is_unfilled(page, line):
            block = page.elements[line.block]
            content.append(line)
            size += line.last - line.first
            kinds[block.tag, block.style] += 1
            if size > _THIN_TOKENS or kinds[block.tag, block.style] >= _LIST_LINES:
                return None
    return content if len(page.tokens) - size < 10 * _THIN_TOKENS else None


def _is_frame(page: Page, line: Line) -> bool:
    element = page.elements[page.tokens.elements[line.first]]
    if element.in_navigation:
        return True
    is_short, is_entry = line.last - line.first <= _MENU_ENTRY_TOKENS, False
    for _ in range(12):
        if element.tag in _FRAME or element.style in ("header", "footer", "menu", "sidebar"):
            return True
        if element.tag in ("main", "article"):
            return False
        is_entry |= element.tag == "a" and is_short and element.last >= line.last
        element = page.elements[max(element.parent, 0)]
    return is_entry


def _is_unfilled(page: Page, line: Line) -> bool:
    text = page.text[line.start : line.end]
    if _WAITING.fullmatch(text):
        return True
    if not _TEMPLATE.search(text):
        return False
    holders = {line.block, *page.tokens.elements[line.first : line.last]}
    return _CODE.isdisjoint(page.elements[index].tag for index in holders)


def _is_mount(node: Node, *, is_bare: bool) -> bool:
    """An empty place for a list. On a bare page, any empty container that a script can find by name is."""
    name = attribute(node, "id")
    is_named = node.tag in _CONTAINERS and (
        _MOUNT.fullmatch(name)
        or _WAITING_CLASS.search(attribute(node, "class"))
        or (is_bare and (name or node.tag in ("ul", "ol", "table")))
    )
    if not is_named and node.tag not in _MOUNT_TAGS and _MOUNT_ATTRIBUTES.isdisjoint(node.attrs):
        return False
    texts = (each for each in contents(node.traverse(include_text=True)) if each.is_text_node)
    return all(text.parent and text.parent.tag in ("script", "style") for text in texts)
