"""A picture of a page with places marked on it."""

from collections.abc import Sequence
from io import BytesIO

import pypdfium2 as pdfium
from PIL import ImageDraw

from extraction.errors import SourceError
from extraction.pages.pdf.document import DAMAGED

_LONG_SIDE = 1600
"""In pixels: small print on A4 can be read, and a poster takes no more memory."""
_PADDING = 2
_FILL, _OUTLINE = (255, 214, 0, 80), (200, 60, 0, 255)


def draw_page(document: pdfium.PdfDocument, number: int, marks: Sequence[Sequence[float]]) -> bytes:
    if not 1 <= number <= len(document):
        raise SourceError(f"The PDF has no page {number}.")
    try:
        page = document[number - 1]
    except pdfium.PdfiumError:
        raise SourceError(DAMAGED) from None
    scale = _LONG_SIDE / max(page.get_size())
    picture = page.render(scale=scale).to_pil().convert("RGB")
    pen = ImageDraw.Draw(picture, "RGBA")
    for mark in _joined(marks):
        left, top, right, bottom = (scale * side for side in mark)
        pen.rectangle(
            (left - _PADDING, top - _PADDING, right + _PADDING, bottom + _PADDING), _FILL, _OUTLINE, 2
        )
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _joined(marks: Sequence[Sequence[float]]) -> list[Sequence[float]]:
    """One mark for words that follow each other on a line."""
    joined: list[Sequence[float]] = []
    for left, top, right, bottom in marks:
        if joined:
            start, above, end, below = joined[-1]
            if above < (top + bottom) / 2 < below and start <= left <= end + bottom - top:
                joined[-1] = (start, min(top, above), max(right, end), max(bottom, below))
                continue
        joined.append((left, top, right, bottom))
    return joined
