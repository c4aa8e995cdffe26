"""Opens a PDF, or says why it cannot be opened."""

from contextlib import suppress

import pypdfium2 as pdfium
from pypdfium2 import raw

from extraction.errors import SourceError
from extraction.pages.pdf.limits import MAX_CHARACTERS, MAX_PAGES

DAMAGED = "The PDF is damaged or incomplete. Download or export it again."


def open_document(body: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(body)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise SourceError(
                "The PDF is locked. Open it with its password, and save a copy that has none."
            ) from None
        raise SourceError(DAMAGED) from None
    if len(document) > MAX_PAGES:
        raise SourceError(
            f"The PDF has {len(document):,} pages, and the limit is {MAX_PAGES}. Split it into parts."
        )
    return document


def check_length(document: pdfium.PdfDocument) -> None:
    """Counting is far quicker than reading, so a long file is refused before that."""
    count = 0
    for index in range(len(document)):
        with suppress(pdfium.PdfiumError):  # reading names a damaged page
            page = document[index]
            count += page.get_textpage().count_chars()
            page.close()
        if count > MAX_CHARACTERS:
            raise SourceError(
                f"The PDF has over {MAX_CHARACTERS:,} characters, which is the limit. Split it into parts."
            )
