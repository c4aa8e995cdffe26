"""How numbers and times are shown."""

import math
import re
from datetime import datetime, timedelta

from django import template
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.utils import timezone

from extraction.limits import MAX_PAGES
from webextract.projects.models import Record

SURE = 0.9
LIKELY = 0.6
ELEMENTS = {
    "a": "a link",
    "img": "an image",
    "abbr": "an abbreviation",
    "time": "a date or time",
    "input": "a form field",
    "select": "a menu",
    "option": "a menu",
    "button": "a button",
    "td": "a table cell",
    "tr": "a table row",
    "li": "a list item",
    "p": "a paragraph",
}
TYPE_LABELS = {"datetime": "date and time"}
FORMAT_LABELS = {
    "decimal-point": "Decimal point (1,234.5)",
    "decimal-comma": "Decimal comma (1.234,5)",
    "day-first": "Day first",
    "month-first": "Month first",
    "year-first": "Year first",
}

register = template.Library()


@register.filter
def percent(share: float) -> str:
    """Rounded down, so that the number never crosses a line that its level does not."""
    return f"{math.floor(round(share * 100, 6))}%"


@register.filter
def confidence_level(confidence: float) -> str:
    return "high" if confidence >= SURE else "medium" if confidence >= LIKELY else "low"


@register.filter
def place_name(place: str) -> str:
    """`a[title]` in words."""
    tag, _, attribute = place.removesuffix("]").partition("[")
    part = {"selected": "the selected option", "class": "a class name"}.get(
        attribute, f"the {attribute} attribute"
    )
    return f"in {part} of {ELEMENTS.get(tag, f'an element <{tag}>')}"


@register.filter
def type_label(kind: str) -> str:
    return TYPE_LABELS.get(kind, kind)


@register.filter
def a_type(kind: str) -> str:
    return kind if kind in ("text", "money") else f"a {type_label(kind)}"


@register.filter
def format_label(name: str) -> str:
    return FORMAT_LABELS.get(name, name)


@register.filter
def short_name(name: str) -> str:
    """A source's name without the part that every address has."""
    return re.sub(r"^https?://(www\.)?", "", name)


@register.filter
def is_web_address(text: str) -> bool:
    """Only these become links. A project file may hold any text."""
    return bool(re.fullmatch(r"https?://\S+", text, re.IGNORECASE))


@register.filter
def page_name(record: Record) -> str:
    return record.source.page_name(record.page)


@register.filter
def rough_duration(seconds: int) -> str:
    return (
        "under a minute"
        if seconds < 50
        else f"about {(n := max(round(seconds / 60), 1))} minute{'s' * (n > 1)}"
    )


@register.simple_tag
def page_limit() -> int:
    return MAX_PAGES


@register.simple_tag
def teacher_host() -> str:
    return str(settings.TEACHER_HOST)


@register.filter
def higher_cap(max_pages: int) -> int:
    """The cap to suggest to someone who wants more pages."""
    return min(max(10, 2 * max_pages), MAX_PAGES)


@register.filter
def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {seconds % 60 // 1:.0f} s"


@register.filter
def ago(moment: datetime) -> str:
    """A count of seconds would be stale before it is read."""
    return "just now" if timezone.now() - moment < timedelta(minutes=1) else naturaltime(moment)


@register.filter
def folded_tab(route: str) -> str:
    """What the menu of the rarer tabs is called on the page of that route."""
    return route.capitalize() if route in ("corrections", "rules", "refresh", "model", "history") else "More"
