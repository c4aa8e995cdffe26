import multiprocessing
import zlib
from io import BytesIO

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageChops
from reportlab.lib.pdfencrypt import StandardEncryption

from extraction.errors import SourceError
from extraction.pages.parse import parse
from extraction.pages.pdf import limits, picture_of, read_pdf
from extraction.types import Sheet, Snapshot, Span
from tests.support.pdfs import GRID, drawn, flowed, permits, read, rows_of, scan, snapshot, table, typed

LIST = typed([["Ash"], ["Beech"], ["Cedar"]])


def saved(document):
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def test_a_pdf_is_one_sheet_with_a_box_for_each_word_in_order():
    body = flowed(table(permits(60), GRID))
    page = parse(Snapshot("permits", body, "application/pdf", "https://borough.test/permits.pdf"))
    assert (page.name, page.note, page.sheets) == (
        "permits",
        "",
        (Sheet("https://borough.test/permits.pdf", 0),),
    )
    assert rows_of(page) == permits(60)
    assert [page.text[box.start : box.end] for box in page.boxes] == page.text.split()
    start = page.text.index(permits(60)[-1][3])
    assert [box.page for box in page.boxes_in(Span(start, start + 3))] == [3]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_picture_marks_the_word_on_a_turned_and_cropped_page(rotation):
    document = pdfium.PdfDocument(drawn(LIST, typed([["Damson"]], top=600)))
    document[1].set_rotation(rotation)
    document[1].set_cropbox(40, 300, 400, 800)
    body = saved(document)
    picture = Image.open(BytesIO(picture_of(body, 2, read(body).boxes)))
    red, _, blue = picture.split()
    ink, mark = red.point(lambda level: level < 100).getbbox(), ImageChops.difference(red, blue).getbbox()
    assert picture.format == "PNG"
    assert all(
        0 < inside < 20 for inside in (ink[0] - mark[0], ink[1] - mark[1], mark[2] - ink[2], mark[3] - ink[3])
    )


def test_there_is_no_picture_of_a_page_that_the_file_lacks():
    with pytest.raises(SourceError, match="no page 2"):
        picture_of(drawn(LIST), 2, [])


def stamped_scan(canvas):
    scan(canvas)
    canvas.drawString(72, 20, "Scanned at the front desk")


REFUSED = {
    "is a scan": lambda: drawn(scan, stamped_scan),
    "is locked": lambda: drawn(LIST, encrypt="secret"),
    "is damaged or incomplete": lambda: drawn(LIST)[:300],
    "are blank": lambda: drawn(lambda canvas: None),
    "has 501 pages, and the limit is 500": lambda: drawn(*[LIST] * 501),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(cause):
    with pytest.raises(SourceError, match=cause):
        read_pdf(snapshot(REFUSED[cause]()))


def test_a_file_that_opens_without_a_password_is_read():
    assert read(drawn(LIST, encrypt=StandardEncryption("", "owner"))).text == "Ash\nBeech\nCedar"


def test_a_partly_scanned_file_names_the_pages_that_were_not_read():
    page = read(drawn(LIST, scan, scan, lambda canvas: None, stamped_scan))
    assert page.note.startswith("Pages 2 to 3, 5 of the PDF could not be read: a scan has no text. Page 4 of")


def test_the_hidden_text_of_a_recognised_scan_is_read_with_a_warning():
    def draw(canvas):
        scan(canvas)
        canvas.drawString(72, 700, "Ash and beech", mode=3)

    page = read(drawn(draw))
    assert page.text == "Ash and beech"
    assert "may be misspelled" in page.note


def test_a_file_that_lacks_its_end_says_so():
    assert "lacks its end" in read_pdf(snapshot(drawn(LIST).replace(b"%%EOF", b""))).note


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("MAX_BYTES", 100, "MB"), ("READING_SECONDS", 0.01, "seconds")]
)
def test_a_file_past_a_limit_is_refused(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(SourceError, match=f"{cause}.*which is the limit"):
        read_pdf(snapshot(drawn(LIST)))


def test_a_file_with_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr("extraction.pages.pdf.document.MAX_CHARACTERS", 30)
    with pytest.raises(SourceError, match="over 30 characters"):
        read(drawn(LIST, LIST))


def test_a_file_that_unpacks_past_the_cap_on_memory_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY", 300_000_000)
    stream = zlib.compress(b"0 0 m 9 9 l S\n" * 3_000_000, 1)
    body = (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\n%%%%EOF"
    ) % (len(stream), stream)
    with pytest.raises(SourceError, match="300 MB of memory"):
        read_pdf(snapshot(body))


def test_a_daemonic_process_such_as_a_celery_worker_can_read():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(read_pdf, [snapshot(drawn(LIST))]).text == "Ash\nBeech\nCedar"
