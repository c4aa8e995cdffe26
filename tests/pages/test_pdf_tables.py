import pytest
from reportlab.platypus import PageBreak, Spacer

from tests.support.pdfs import (
    COLUMN_RULES,
    GRID,
    HEADER,
    ROW_RULES,
    STRIPES,
    drawn,
    flowed,
    paragraph,
    permits,
    person,
    read,
    rows_of,
    table,
    texts,
    typed,
)

RULES = {"grid": GRID, "rows": ROW_RULES, "columns": COLUMN_RULES, "stripes": STRIPES, "none": []}


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("rules", RULES)
def test_a_table_over_several_pages_is_one_table_with_one_header(rules, alignment):
    style = [*RULES[rules], ("VALIGN", (0, 0), (-1, -1), alignment)]
    page = read(flowed(table(permits(60), style, repeatRows=1)))
    assert page.boxes[-1].page == 3
    assert len(texts(page, "table")) == 1
    assert texts(page, "th") == HEADER
    assert rows_of(page) == permits(60)


def test_running_headers_and_page_numbers_are_left_out():
    page = read(flowed(table(permits(60))))
    assert "gazette" not in page.text
    assert "Page" not in page.text


def test_rows_of_numbers_at_the_same_height_on_every_page_are_kept():
    rows = [[str(n), f"{n % 7}.5", str(1990 + n)] for n in range(30)]
    assert rows_of(read(drawn(*(typed(rows[n : n + 10]) for n in (0, 10, 20))))) == rows


@pytest.mark.parametrize("rules", ["grid", "none"])
def test_a_row_that_a_page_break_cuts_is_whole(rules):
    rows = permits(12)
    head = [*rows[6][:1], "Change of use from a shop to two flats", *rows[6][2:]]
    rest = ["", "with a shared yard and a store for bicycles", "", ""]
    first, second = table([*rows[:6], head], RULES[rules]), table([rest, *rows[7:]], RULES[rules])
    assert rows_of(read(flowed(first, PageBreak(), second))) == rows


def test_a_plain_title_at_the_top_of_a_page_is_not_the_rest_of_the_last_row():
    rows = [["Ash", "1", "2"], ["Western red cedar", "3", "4"], ["Oak", "5", "6"]]
    page = read(drawn(typed(rows), typed([["Shrubs"], ["Box", "7", "8"]])))
    assert rows_of(page) == [*rows, ["Shrubs", "", ""], ["Box", "7", "8"]]


def test_column_rulings_that_stop_at_a_section_do_not_join_its_rows():
    rows = [*permits(6), ["<b>Late</b>", "", "", ""], *permits(12)[6:]]
    page = read(flowed(table(rows, [*COLUMN_RULES, ("SPAN", (0, 7), (-1, 7))])))
    assert rows_of(page) == [*permits(6), ["Late", "", "", ""], *permits(12)[6:]]


def test_a_missing_ruling_makes_a_cell_span():
    rows = [["Ada Holt", "Porch", "Castle", "10"], ["", "Shed", "Castle", "20"], ["Withdrawn", "", "", "30"]]
    page = read(flowed(table(rows, [*GRID, ("SPAN", (0, 1), (0, 2)), ("SPAN", (0, 3), (2, 3))])))
    spans = {page.text[e.start : e.end]: (e.rowspan, e.colspan) for e in page.elements if e.tag == "td"}
    assert (spans["Ada Holt"], spans["Withdrawn"], spans["Shed"]) == ((2, 1), (1, 3), (1, 1))


def test_a_grid_without_outer_borders_keeps_its_outer_cells():
    assert rows_of(
        read(flowed(table(permits(8), [("INNERGRID", (0, 0), (-1, -1), 0.5, "black")])))
    ) == permits(8)


def test_rulings_around_groups_of_columns_do_not_join_them():
    style = [("BOX", (0, 0), (-1, -1), 1, "black"), ("LINEAFTER", (0, 0), (0, -1), 1, "black")]
    assert rows_of(read(flowed(table(permits(12), style)))) == permits(12)


def test_lines_that_are_typed_one_by_one_join_the_cell_that_they_wrap():
    lines = [
        ["Ada Holt", "Change of use from a shop to two flats with a", "Castle", "120"],
        ["", "shared yard"],
        ["Bram Ibarra", "New porch", "", "157"],
        ["Cleo Jansen", "Solar panels", "Old Town", "194"],
    ]
    first = ["Ada Holt", "Change of use from a shop to two flats with a shared yard", "Castle", "120"]
    assert rows_of(read(drawn(typed(lines)))) == [first, *lines[2:]]


def test_a_wrapped_label_may_have_its_numbers_beside_its_last_line():
    lines = [
        ["Farming and fishing trades", "10", "11"],
        ["Mining, quarrying and other"],
        ["extraction", "20", "21"],
    ]
    page = read(drawn(typed([["Retail", "1", "2"], *lines, ["Transport", "30", "31"]])))
    assert rows_of(page)[1:3] == [lines[0], ["Mining, quarrying and other extraction", "20", "21"]]


def test_a_table_that_is_drawn_column_by_column_is_not_taken_for_columns_of_text():
    rows = [[person(n), f"{n + 1} Mill Lane, 40{n}"] for n in range(12)]

    def draw(canvas):
        typed([row[:1] for row in rows])(canvas)
        typed([row[1:] for row in rows], lefts=[305])(canvas)

    assert rows_of(read(drawn(draw))) == rows


@pytest.mark.parametrize(
    ("labels", "spans"), [(["Holt", "Keane", "Ruiz"], [2, 2, 1]), (["A1", "B7", "C2"], [1] * 5)]
)
def test_a_name_spans_the_blanks_below_it_and_a_code_does_not(labels, spans):
    firsts = [labels[0], "", labels[1], "", labels[2]]
    page = read(drawn(typed([[first, f"Plot {n}", str(n)] for n, first in enumerate(firsts)])))
    rows = [n for n, element in enumerate(page.elements) if element.tag == "tr"]
    cells = [page.elements[row + 1] for row in rows]
    assert [c.rowspan for c in cells if not page.text[c.start : c.end].startswith("Plot")] == spans


def test_headings_among_the_rows_are_headings_and_leaders_are_gaps():
    def draw(canvas):
        for top, course in ((760, "Starters"), (700, "Puddings")):
            canvas.setFont("Helvetica-Bold", 9)
            canvas.drawString(72, top, course)
            canvas.setFont("Helvetica", 9)
            typed([[f"Dish {n} {'.' * 40}", f"{n}.50"] for n in (1, 2)], top=top - 11)(canvas)

    page = read(drawn(draw))
    assert texts(page, "h1") == ["Starters", "Puddings"]
    assert rows_of(page) == [["Dish 1", "1.50"], ["Dish 2", "2.50"]] * 2


def test_a_currency_at_the_left_of_its_cell_stays_with_the_amount():
    lines = [[person(n), "$", f"{n},200"] for n in range(1, 5)]
    assert [row[1] for row in rows_of(read(drawn(typed(lines, (72, 200, 240)))))] == [
        f"$ {n},200" for n in range(1, 5)
    ]


@pytest.mark.parametrize(("start", "width"), [(7, 2), (1, 4)])
def test_panels_side_by_side_are_stacked_only_if_they_count_on(start, width):
    rows = [[str(n + 1), person(n), str(n + start), person(n + 6)] for n in range(6)]
    page = read(flowed(table(rows, GRID, [40, 120] * 2, ["No", "Name"] * 2)))
    assert rows_of(page) == (rows if width == 4 else [[str(n + 1), person(n)] for n in range(12)])


def test_a_section_title_in_plain_type_is_not_the_end_of_the_label_above():
    lines = [
        ["  Cash", "1", "2"],
        ["  Money owed by customers", "3", "4"],
        ["Liabilities"],
        ["  Loans", "5", "6"],
    ]
    assert [row[0] for row in rows_of(read(drawn(typed(lines))))] == [line[0].strip() for line in lines]


def test_text_that_overflows_its_cell_stays_in_it():
    def draw(canvas):
        canvas.grid([70, 150, 300, 400], [768, 757, 746])
        typed([["Ada Holt of Hollingworthington Hall", "", "1"], ["Bram", "Castle", "2"]], (72, 152, 302))(
            canvas
        )

    assert rows_of(read(drawn(draw)))[0] == ["Ada Holt of Hollingworthington Hall", "", "1"]


def test_a_header_at_the_left_of_its_column_stands_over_the_numbers_at_the_right():
    def draw(canvas):
        typed([["Name of", "", "Ward of"], ["applicant", "Fee", "site"]], (72, 200, 300))(canvas)
        typed([[person(n), str(n), "Castle"] for n in range(5)], (72, 260, 300), top=735)(canvas)

    assert rows_of(read(drawn(draw)))[-1] == [person(4), "4", "Castle"]


def test_a_footnote_mark_is_no_digit_of_its_number():
    page = read(flowed(table([["Ada Holt", "Porch", "Castle", "12<super>3</super>"]], GRID)))
    assert rows_of(page)[0][3] == "12 3"


def test_two_tables_with_other_columns_stay_apart():
    totals = [["Castle", "12"], ["Old Town", "7"], ["Riverside", "9"]]
    second = table(totals, widths=(250, 60), header=["Ward", "Permits"])
    page = read(flowed(table(permits(6)), Spacer(1, 30), paragraph("Totals follow."), Spacer(1, 10), second))
    assert rows_of(page) == [*permits(6), *totals]


@pytest.mark.parametrize("rules", ["grid", "none"])
@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_table_that_is_printed_turned_is_read_level(angle, rules):
    def draw(canvas):
        canvas.translate(300, 420)
        canvas.rotate(angle)
        own = table(permits(8), RULES[rules])
        own.wrapOn(canvas, 500, 500)
        own.drawOn(canvas, -210, -120)

    assert rows_of(read(drawn(draw))) == permits(8)


def test_a_table_inside_a_scaled_form_keeps_its_grid():
    def draw(canvas):
        canvas.beginForm("table")
        own = table(permits(8), [*GRID, ("SPAN", (2, 2), (2, 3))])
        own.wrapOn(canvas, 500, 500)
        own.drawOn(canvas, 20, 20)
        canvas.endForm()
        canvas.translate(80, 300)
        canvas.scale(0.7, 0.7)
        canvas.doForm("table")

    page = read(drawn(draw))
    assert [page.text[e.start : e.end] for e in page.elements if e.rowspan == 2] == ["Old Town"]
