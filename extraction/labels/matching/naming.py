"""Names for the columns of a list, from what its page calls them."""

import re
from collections import Counter

from extraction.labels.matching.captions import Captions
from extraction.labels.matching.profiles import Profiles
from extraction.labels.matching.wanted import spoken
from extraction.limits import MAX_COLUMN_NAME_LENGTH, MAX_COLUMNS

_TYPE_NAMES = {"date": "Date", "time": "Time", "money": "Price", "year": "Year"}
_STYLING = re.compile(
    r"(?:text|font|flex|grid|col|row|item|card|cell|list|link|span|div|label|value|field|content|wrap|inner"
    r"|container|block|box|body|head|left|right|small|large|medium|bold|gray|grey|data|meta|info|view|test"
    r"|primary|secondary|base|size|color|style|line|display|result|post|entry|active|first|last|css"
    r"|hidden|mobile|desktop|padding|margin|node|unstyled|attribute).*"
)
_CAPTION = re.compile(r"[^\W\d]+(?:[ ./-]{1,2}[^\W\d]+){0,2}")
_WORD = re.compile(r"(?=.{4})(?:[^aeiou]{0,3}[aeiou]{1,2}(?![aeiou]))+[^aeiou]{0,3}")
"""The letters of a generated class name seldom fall into syllables."""


def name_columns(profiles: Profiles) -> tuple[str, ...]:
    """All differ."""
    uses = Counter(word for row in profiles.captions.tolist() for word in Captions(*row).markup.split())
    names: list[str] = []
    for number in range(len(profiles)):
        name = _name(profiles, number, {word for word, count in uses.items() if count == 1}, names)
        name = (name[0].upper() + name[1:]).rstrip(" :")[: MAX_COLUMN_NAME_LENGTH - 4] or "Text"
        taken = {each.casefold() for each in names}
        numbered = (name, *(f"{name} {n}" for n in range(2, MAX_COLUMNS + 2)))
        names.append(next(each for each in numbered if each.casefold() not in taken))
    return tuple(names)


def _name(profiles: Profiles, number: int, telling: set[str], taken: list[str]) -> str:
    """`telling` has the words of the markup that only one column has."""
    own, kind = Captions(*profiles.captions[number]), profiles.type_of(number)

    def mostly(trait: str) -> bool:
        return profiles.trait(number, trait) > 0.5

    words = (
        w for w in own.markup.split() if w in telling and _WORD.fullmatch(w) and not _STYLING.fullmatch(w)
    )
    before, after = (text * bool(_CAPTION.fullmatch(text)) for text in (own.before, own.after))
    return (
        own.header
        or before * mostly("follows a colon")
        or spoken(own.key)
        or after * (kind == "number" and " " not in after and not mostly("markup after"))
        or "Old price" * (kind == "money" and mostly("struck"))
        or _TYPE_NAMES.get(kind)
        or before * (kind == "number" and not mostly("line before"))
        or "Section" * mostly("above")
        or "Title" * (mostly("in a heading") and "Title" not in taken)
        or next(words, "")
        or ("Text" if kind == "words" else kind)
    )
