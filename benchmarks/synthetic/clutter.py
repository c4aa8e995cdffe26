"""What real sites put around and between their values."""

from collections.abc import Callable
from random import Random

_NAMED = ("title", "person", "owner", "people", "gloss", "place", "category")
_NUMERIC = ("count", "number", "rating")
# In each, {} is the value, and the rest is written as a field's way is.
_AROUND_NAMES = (
    "[New/Featured/Updated] {}", "<year> {}", "{} <year>", "{} (<title>)", "{}, [PhD/Esq./Chair]",
    "[Mr/Mrs/Hon.] {}", "{} ??-###", "{}, <year> ?? ##", "##. {}", "?## - {}", "{} - <words>",
    "{} [PDF/Video/Online]", "by {}", "{} (<number 1 99>)",
)  # fmt: skip
_AROUND_OTHERS = ("[Posted/Updated/From/Only] {}", "{} [each/approx./incl. tax]", "LABEL {}", "LABEL: {}")
_AROUND_NUMBERS = (
    "{} LABEL",
    "({})",
    "({} LABEL)",
    "{} LABEL & <number 1 900> more",
    "{} out of 10",
    "LABEL {}",
)
_WITHIN_TITLES = (
    ": <title>",
    " - <title>",
    " (<words>)",
    ", <title>",
    " | <title>",
    " <number 2 90> <title>",
    " v. <title>",
)
FILLERS = (
    "[Free delivery/Delivery by tomorrow/Pick up today]", "[Read more/Details/View]", "<title>", "<prose>",
    "{{city}}", "{{company}}", "<number 2 60>% off", "<number 1 99> [views/photos/left]", "??-####",
    "[Sponsored/Verified/Popular/Top rated]", "<words>", "from <money 5 90>/mo", "{{color_name}}",
)  # fmt: skip


def surrounding(kind: str, random: Random) -> str:
    """Words in the same text as a value, which are no part of it."""
    forms = _AROUND_NAMES if kind in _NAMED else _AROUND_NUMBERS if kind in _NUMERIC else _AROUND_OTHERS
    return random.choice(forms) if kind != "prose" else "{} [Read more/More]"


def lengthened(title: Callable[[], str], write: Callable[[str], str], random: Random) -> Callable[[], str]:
    """Titles with marks in them that look like separators."""
    forms, share = random.sample(_WITHIN_TITLES, random.randint(1, 3)), random.choice((0.2, 0.5, 0.9))
    return lambda: title() + "".join(write(form) for form in forms if random.random() < share)
