"""Pages whose text cannot be read, and what the user is told of them."""

import unicodedata
from enum import Enum, auto
from itertools import groupby

import pypdfium2 as pdfium
from pypdfium2 import raw

from extraction.errors import SourceError
from extraction.pages.pdf.document import DAMAGED
from extraction.pages.pdf.words import PageText

_SCANNED_SHARE = 0.5
"""Of a page, how much the images of a scan cover."""
_MAX_STAMP_WORDS = 25
"""A scanned page may bear a stamp, a header or a page number in real text."""
_LEAST_OUTLINES = 200
"""So many shapes on a page without text are letters that were turned into drawings."""
_GARBLED_SHARE = 0.2
_MAX_RANGES = 12


class Flaw(Enum):
    SCANNED = auto()
    GARBLED = auto()
    DAMAGED = auto()
    BLANK = auto()
    """PDFium gives the same for a page whose content is corrupt."""
    RECOGNISED = auto()
    """A scan with text from OCR, which is read."""


_ADVICE = "Run it through text recognition (OCR), and use the result."
_REFUSALS = {
    Flaw.SCANNED: f"The PDF is a scan: its pages are pictures, with no text to read. {_ADVICE}",
    Flaw.GARBLED: f"The PDF's fonts do not say which letters they show, so its text is unreadable. {_ADVICE}",
    Flaw.DAMAGED: DAMAGED,
}
_NOTES = {
    Flaw.SCANNED: "{} of the PDF could not be read: a scan has no text.",
    Flaw.GARBLED: "{} of the PDF could not be read: the fonts do not say which letters they show.",
    Flaw.DAMAGED: "{} of the PDF could not be read: the file is damaged there.",
    Flaw.BLANK: "{} of the PDF showed nothing. If that is not so in a viewer, the file is damaged.",
    Flaw.RECOGNISED: "{} of the PDF came from text recognition (OCR), so values may be misspelled.",
}


def flaw_of(page: pdfium.PdfPage, text: PageText) -> Flaw | None:
    letters = "".join(word.text for word in text.words)
    unknown = sum(c == "\ufffd" or unicodedata.category(c) in ("Cc", "Co", "Cn") for c in letters)
    if unknown > _GARBLED_SHARE * len(letters):
        return Flaw.GARBLED
    if text.is_hidden:
        return Flaw.RECOGNISED
    if len(text.words) > _MAX_STAMP_WORDS:
        return None
    images = [_area(image) for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    if sum(images) >= _SCANNED_SHARE * text.view.width * text.view.height:
        return Flaw.SCANNED
    if letters:
        return None
    outlines = sum(1 for _ in page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
    return Flaw.SCANNED if images or outlines >= _LEAST_OUTLINES else Flaw.BLANK


def _area(image: pdfium.PdfObject) -> float:
    area = 1.0
    while image is not None:
        a, b, c, d, _, _ = image.get_matrix().get()
        area, image = area * abs(a * d - b * c), image.container
    return area


def refusal(flaws: dict[int, Flaw]) -> SourceError:
    """For a file of which nothing was read."""
    causes = [flaw for flaw in flaws.values() if flaw in _REFUSALS]
    return SourceError(
        _REFUSALS[max(_REFUSALS, key=causes.count)]
        if causes
        else "The PDF's pages are blank, or it is damaged."
    )


def note_on(flaws: dict[int, Flaw]) -> str:
    pages = {flaw: [number for number, own in flaws.items() if own is flaw] for flaw in Flaw}
    return " ".join(_NOTES[flaw].format(_name_pages(own)) for flaw, own in pages.items() if own)


def _name_pages(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    names = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MAX_RANGES]]
    rest = sum(map(len, runs[_MAX_RANGES:]))
    return f"Page{'s' * (len(numbers) > 1)} {', '.join(names)}" + f" and {rest} more" * bool(rest)
