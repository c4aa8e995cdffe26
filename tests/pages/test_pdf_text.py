import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import BalancedColumns

from extraction.pages.pdf.hyphens import Hyphenation
from tests.support.pdfs import drawn, flowed, paragraph, permits, read, texts, typed

ENTRIES = [
    f"{name}. {works}, as shown on the plans that were lodged with the office"
    f"{' and amended' * (n % 4)}, {1990 + n}."
    for n, (name, works, _, _) in enumerate(permits(70))
]
STYLES = {
    "hanging": {"leftIndent": 18, "firstLineIndent": -18},
    "spaced": {"spaceAfter": 6},
    "justified": {"spaceAfter": 6, "alignment": 4},
    "flush": {},
}


def lines_of(page):
    return [page.text[line.start : line.end] for line in page.lines]


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("style", STYLES)
def test_each_entry_of_running_text_is_one_line_through_columns_and_pages(style, columns):
    entries = [paragraph(entry, **STYLES[style]) for entry in ENTRIES]
    body = flowed(*entries) if columns == 1 else flowed(BalancedColumns(entries, columns, innerPadding=16))
    assert lines_of(read(body)) == ENTRIES


def test_bulleted_entries_are_list_items_under_their_headings():
    items = [paragraph(f"<bullet>•</bullet>{entry}", leftIndent=14) for entry in ENTRIES[:6]]
    title, section = paragraph("Permits", fontSize=16, leading=24), paragraph("<b>Granted</b>")
    page = read(flowed(title, section, *items))
    assert (texts(page, "h1"), texts(page, "h2"), texts(page, "li")) == (
        ["Permits"],
        ["Granted"],
        ENTRIES[:6],
    )


def test_bullets_that_are_drawn_as_shapes_open_items():
    def draw(canvas):
        typed([["Ash"], ["Beech"], ["Cedar"]])(canvas)
        for number in range(3):
            canvas.circle(64, 763 - 11 * number, 1.5, stroke=0, fill=1)

    assert texts(read(drawn(draw)), "li") == ["Ash", "Beech", "Cedar"]


def test_short_lines_are_not_joined_however_alike_their_lengths():
    names = [name for name, *_ in permits(20)]
    assert lines_of(read(drawn(typed([[name] for name in names])))) == names


def test_lines_that_each_fill_the_page_are_not_joined_if_each_starts_an_entry():
    lines = [f"{name}, {ENTRIES[0][10:100]}, room {n}" for n, (name, *_) in enumerate(permits(20))]
    assert lines_of(read(drawn(typed([[line] for line in lines])))) == lines


def test_the_lines_of_an_address_are_one_paragraph():
    cards = [paragraph(f"{n} Mill Lane<br/>Castle<br/>Tel. 555 01{n}", spaceAfter=8) for n in range(10, 14)]
    assert texts(read(flowed(*cards)), "p")[-1] == "13 Mill Lane\nCastle\nTel. 555 0113"


def test_bold_and_italic_words_are_marked():
    page = read(flowed(paragraph("<b>Ada Holt</b> wrote <i>The Ash Grove</i> in a small house by the sea")))
    assert (texts(page, "b"), texts(page, "i")) == (["Ada Holt"], ["The Ash Grove"])


def test_spaced_type_keeps_its_words():
    assert read(
        drawn(lambda canvas: canvas.drawString(72, 700, "Wines by the glass", charSpace=2.5))
    ).text == ("Wines by the glass")


def test_a_ligature_is_its_letters():
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    assert read(flowed(paragraph("\ufb01ne \ufb02our", fontName="Vera"))).text.endswith("fine flour")


def test_a_slanting_watermark_is_left_out():
    def draw(canvas):
        typed([["Ash"], ["Beech"]])(canvas)
        canvas.rotate(45)
        canvas.drawString(500, 300, "DRAFT")

    assert lines_of(read(drawn(draw))) == ["Ash", "Beech"]


def test_a_hyphenated_word_is_one_token_with_a_box_on_each_line():
    filler = "The committee met on the first of the month to hear the whole"
    page = read(drawn(typed([[f"{filler} com-"], ["mittee about it."]])))
    assert page.text == f"{filler} committee about it."
    assert page.words.count("committee") == 2
    assert [page.text[box.start : box.end] for box in page.boxes[-4:-2]] == ["com", "mittee"]


@pytest.mark.parametrize(
    ("last", "first", "written"),
    [
        ("mid-", "term", "mid-"),
        ("Jean-", "Paul", "Jean-"),
        ("A-", "17", "A-"),
        ("-", "Accra", "- "),
        ("東", "京", "東"),
    ],
)
def test_a_hyphen_stays_where_nothing_shows_it_to_be_a_break(last, first, written):
    assert Hyphenation([]).join(last, first) == written
