"""How deeply the page's structure parts each token from the one before it."""

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.pages.model import Break, Page

_INLINE_STEP = 0.01


def cut_strengths(page: Page) -> Floats:
    """One number per gap, the page's two ends included. A cut nearer the root is stronger than any below."""
    strengths = np.zeros(len(page.tokens) + 1)
    for line in page.lines:
        strengths[line.first] = min(line.before, Break.BLANK)
    depths: list[int] = []
    for element in page.elements:
        depths.append(depths[element.parent] + 1 if element.parent >= 0 else 0)
    deepest = max(depths)
    for element, depth in zip(page.elements, depths, strict=True):
        if element.first < element.last:
            height = deepest - depth + 1
            strength = Break.BLOCK + height if element.is_block else min(_INLINE_STEP * height, 0.9)
            for edge in (element.first, element.last):
                strengths[edge] = max(strengths[edge], strength)
    return strengths


def cohesion(strengths: Floats, bounds: Ints) -> Floats:
    """For each record: 1 if it is cut off more strongly than its pieces are parted, 0 if equally, else -1."""
    firsts, lasts = bounds.T
    inner = np.maximum.reduceat(strengths, np.column_stack((firsts + 1, lasts)).ravel())[::2]
    outer = np.minimum(strengths[firsts], strengths[lasts])
    return np.asarray(np.sign(outer - np.where(lasts - firsts > 1, inner, 0)))
