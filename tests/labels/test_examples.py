"""Which record holds an example, and the table that examples in another spelling give."""

from io import BytesIO

import pytest

from extraction import apply
from extraction.labels.examples import label_examples
from extraction.pages.model import Part
from extraction.records.entries import lay_out
from tests.support.pages import bullets, each, grid, page_of, rows_of, run, snapshots, values

NAMES = ["Steel kettle", "Oak board", "Linen apron", "Iron pan", "Pepper mill", "Glass jar", "Bread knife"]
AMOUNTS = [(12, "40"), (18, "95"), (24, "00"), (39, "99"), (9, "75"), (6, "20"), (21, "50")]
LAYOUTS = {
    "table": grid,
    "text": lambda rows: bullets(rows, "{} – {}, in stock"),
    "cards": lambda rows: each('<div class="card"><h3>{}</h3><p class="v">{}</p></div>', rows),
}


def holders(value, texts):
    page = page_of(bullets(zip(texts), "{}"))
    entries = [lay_out(page, (Part(line.first, line.last),)) for line in page.lines]
    return [texts[label.record] for label in label_examples(entries, 0, [(value,)])]


@pytest.mark.parametrize(
    ("value", "texts", "held"),
    [
        ("côte", ["cote", "coté", "côte", "côté"], ["côte"]),
        ("cote", ["côte", "cote"], ["cote"]),
        ("Lodz", ["Łódź", "Kraków"], ["Łódź"]),
        ("cote", ["coté", "côte"], []),
        ("5", ["-5", "5", "1.5"], ["5"]),
    ],
)
def test_an_exact_match_comes_first_and_one_without_marks_must_be_alone(value, texts, held):
    assert holders(value, texts) == held


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("typed", "written", "read"),
    [
        (["12.4", "18.95", "24"], "${}.{}", "${}.{}"),
        (["12.4", "18.95", "24"], "{},{} €", "{},{} €"),
        (["12.40", "18.95", "24.00"], "${}.{}", "{}.{}"),
        (["$12.40", "$18.95", "$24.00"], "${}<sup>{}</sup>", "${}.{}"),
        (["12,40 €", "18,95 €", "24,00 €"], "{} <small>{}</small> €", "{},{} €"),
        (["12.4", "18.95", "24"], "<sup>$</sup>{}<sup>{}</sup>", "${}.{}"),
    ],
)
def test_prices_are_read_as_the_page_writes_them(layout, typed, written, read):
    page = LAYOUTS[layout]([(name, written.format(*own)) for name, own in zip(NAMES, AMOUNTS, strict=True)])
    table = run(page, columns=("name", "price"), examples=zip(NAMES, typed, strict=False))
    assert [price for _, price in values(table.rows, table.columns)] == [read.format(*own) for own in AMOUNTS]
    assert table.notes == ()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("written", ["March {}, 2031", "{}. März 2031", "{:02}/03/2031"])
def test_iso_examples_find_dates_and_settle_their_order(layout, written):
    rows = [(name, written.format(day)) for day, name in enumerate(NAMES, 4)]
    examples = [(NAMES[0], "2031-03-04"), (NAMES[2], "2031-03-06")]
    table = run(LAYOUTS[layout](rows), columns=("name", "day"), examples=examples)
    assert values(table.rows, table.columns) == rows
    assert table.rows[1].cells["day"].typed == "2031-03-05"


def test_each_source_is_read_in_its_own_spelling():
    first = [(name, f"March {day}, 2031") for day, name in enumerate(NAMES, 14)]
    second = [(name, f"{day}.03.2031") for day, name in enumerate(NAMES, 14)]
    examples = [(NAMES[0], "2031-03-14"), (NAMES[1], "2031-03-15")]
    table = run(grid(first), LAYOUTS["text"](second), columns=("name", "day"), examples=examples)
    assert [values(source.records, table.columns) for source in table.sources] == [first, second]
    assert table.notes == ()


def test_an_attribute_that_has_the_example_as_typed_comes_before_another_spelling():
    form = '<li><b>{0}</b> <time datetime="2031-03-{1}">{1} March</time></li>'
    rows = [(name, f"2031-03-{day}") for day, name in enumerate(NAMES, 14)]
    page = f"<ul>{each(form, ((name, day[-2:]) for name, day in rows))}</ul>"
    assert rows_of(page, columns=("name", "day"), examples=rows[:2]) == rows


def test_a_value_that_only_an_attribute_has_is_found_in_another_spelling():
    rows = [(name, f"03/{day}/2031") for day, name in enumerate(NAMES, 14)]
    page = bullets(rows, '<b>{}</b> <span title="{}">soon</span>')
    examples = [(NAMES[0], "2031-03-14"), (NAMES[1], "2031-03-15")]
    assert rows_of(page, columns=("name", "day"), examples=examples) == rows


def test_a_currency_with_a_column_of_its_own_stays_out_of_the_price():
    rows = [(name, "EUR", f"{whole}.{cents}") for name, (whole, cents) in zip(NAMES, AMOUNTS, strict=True)]
    examples = [(NAMES[0], "EUR", "12.4"), (NAMES[2], "EUR", "24")]
    page = bullets(rows, "<b>{}</b> <i>{}</i> <span>{}</span>")
    assert rows_of(page, columns=("name", "currency", "price"), examples=examples) == rows


def test_a_saved_model_marks_cents_too():
    def page(amounts):
        return LAYOUTS["cards"](zip(NAMES, amounts, strict=False))

    model = BytesIO()
    taught = page("{}<sup>{}</sup> €".format(*own) for own in AMOUNTS)
    run(taught, columns=("name", "price"), examples=[(NAMES[0], "12,4"), (NAMES[2], "24")], model_file=model)
    table = apply(model.getvalue(), snapshots([page(["7<sup>05</sup> €", "1.299<sup>00</sup> €", "8 €"])]))
    assert values(table.rows, ["price"]) == [("7,05 €",), ("1.299,00 €",), ("8 €",)]


def test_an_example_that_shares_a_few_words_with_a_record_does_not_label_it():
    texts = ["Baker, Crumb Brothers, Lowick, 3 days ago", "Welder, Spark Works, Garrow, 7 days ago"]
    page = page_of(bullets(zip(texts), "{}"))
    entries = [lay_out(page, (Part(line.first, line.last),)) for line in page.lines]
    own, foreign = tuple(texts[0].split(", ")), ("Junior Analyst", "Abacus Holdings", "Garrow", "7 days ago")
    assert [label.record for label in label_examples(entries, 0, [foreign])] == [1]
    assert [label.record for label in label_examples(entries, 0, [own, foreign])] == [0]
