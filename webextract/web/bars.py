"""The bars of a histogram."""

from collections.abc import Sequence

_LEAST_HEIGHT = 10
"""In per cent. A lower bar could be missed."""


def bar_heights(counts: Sequence[int]) -> list[int]:
    """In per cent, on a root scale, since the few odd values matter most."""
    most = max(counts, default=0)
    return [round(_LEAST_HEIGHT + (100 - _LEAST_HEIGHT) * (n / most) ** 0.5) if n else 0 for n in counts]
