"""PDFs made for tests, and a page read back as plain rows and blocks."""

from io import BytesIO

from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from extraction.fetch.content import PDF
from extraction.pages.pdf.document import open_document
from extraction.pages.pdf.reading import read_document
from extraction.types import Snapshot

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
ROW_RULES = [("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey")]
COLUMN_RULES = [
    ("BOX", (0, 0), (-1, -1), 0.5, "black"),
    ("LINEAFTER", (0, 0), (-1, -1), 0.5, "black"),
    ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black"),
]
STRIPES = [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", "white"])]
HEADER = ["Applicant", "Works", "Ward", "Fee"]

_FIRST_NAMES = ["Ada", "Bram", "Cleo", "Dario", "Edith", "Farid", "Greta"]
_SURNAMES = [
    "Holt",
    "Ibarra",
    "Jansen",
    "Keane",
    "Lindqvist",
    "Moreau",
    "Nakamura",
    "Okafor",
    "Petrov",
    "Quinn",
    "Ruiz",
]
_WORKS = [
    "New porch",
    "Change of use from a shop to two flats with a shared yard and a store for bicycles",
    "Felling of one ash",
    "Rear extension of two storeys with a balcony over the garden",
    "Solar panels",
]


def person(number):
    return f"{_FIRST_NAMES[number % 7]} {_SURNAMES[number % 11]}"


def permits(count):
    """Rows under HEADER. Some works wrap, and some wards are empty."""
    wards = ["Castle", "Old Town", "", "Riverside"]
    return [[person(n), _WORKS[n % 5], wards[n % 4], f"{120 + 37 * n}.50"] for n in range(count)]


def paragraph(text, **style):
    return Paragraph(text, ParagraphStyle("", **{"fontSize": 9, "leading": 11} | style))


def table(rows, style=(), widths=(110, 170, 80, 60), header=HEADER, **options):
    cells = [[paragraph(f"<b>{name}</b>") for name in header], *([*map(paragraph, row)] for row in rows)]
    return Table(cells, widths, style=[("VALIGN", (0, 0), (-1, -1), "TOP"), *style], **options)


def flowed(*flowables):
    """With a running header and page numbers."""

    def margins(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 810, "Borough gazette")
        canvas.drawRightString(520, 30, f"Page {document.page}")

    file = BytesIO()
    SimpleDocTemplate(file, pagesize=A4).build(list(flowables), onFirstPage=margins, onLaterPages=margins)
    return file.getvalue()


def drawn(*pages, **options):
    """Each page is a function that draws on a canvas."""
    file = BytesIO()
    canvas = Canvas(file, A4, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 9)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def typed(rows, lefts=(72, 200, 400, 480), top=760):
    """A page that is drawn line by line, with nothing but text."""

    def draw(canvas):
        for number, row in enumerate(rows):
            for left, text in zip(lefts, row, strict=False):
                canvas.drawString(left, top - 11 * number, text)

    return draw


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (20, 30), 230)), 0, 0, *A4)


def snapshot(body, name="gazette.pdf"):
    return Snapshot(name, body, PDF)


def read(body):
    """In this process, which is quicker than `read_pdf`."""
    return read_document(open_document(body))


def texts(page, *tags):
    return [page.text[element.start : element.end] for element in page.elements if element.tag in tags]


def rows_of(page):
    rows = {}
    for element in page.elements:
        if element.tag == "td":
            rows.setdefault(element.parent, []).append(page.text[element.start : element.end])
    return list(rows.values())
