"""How numbers are shown."""

import math

from django import template

SURE = 0.9
LIKELY = 0.6

register = template.Library()


@register.filter
def percent(share: float) -> str:
    """Rounded down, so that the number never crosses a line that its level does not."""
    return f"{math.floor(round(share * 100, 6))}%"


@register.filter
def confidence_level(confidence: float) -> str:
    return "high" if confidence >= SURE else "medium" if confidence >= LIKELY else "low"
