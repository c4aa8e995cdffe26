"""Pages filled from a template, each with one trait that could lose, add or garble a row."""

from io import BytesIO

import pytest

from extraction import apply
from tests.support.pages import each, rows_of, snapshots, values

PLANTS = [
    ("Dwarf lavender", "£7.50"),
    ("Japanese maple", "£42.00"),
    ("Wild thyme", "£3.25"),
    ("Climbing rose", "£18.99"),
    ("Silver birch", "£35.40"),
    ("Foxglove", "£4.80"),
    ("Winter jasmine", "£12.15"),
    ("Sea holly", "£9.60"),
]
FORMER = ["£9.00", "£55.00", "£4.10", "£23.50", "£44.90", "£6.30", "£15.75", "£11.20"]
REDUCED = [(*plant, former) for plant, former in zip(PLANTS, FORMER, strict=True)]
RATED = [(name, stars) for (name, _), stars in zip(PLANTS, "42531452", strict=True)]
SOWN = [(name, f"2031-0{n + 1}-{11 + 2 * n}") for n, (name, _) in enumerate(PLANTS)]
DEPOTS = [
    ("Altdorf", "Nord", "310"),
    ("Bergheim", "West", "1245"),
    ("Eichenau", "Süd", "87"),
    ("Falkensee", "Nord", "660"),
    ("Grünwald", "Ost", "2018"),
    ("Hohenau", "West", "473"),
    ("Kirchberg", "Süd", "95"),
    ("Lindach", "Ost", "1302"),
]
SUM = sum(int(stock) for *_, stock in DEPOTS)

CARD = "<article><h4>{0}</h4><div>{1}</div></article>"
TILE = '<li class="k3x"><a class="q9" href="/p">{0}</a> <span class="z1">{1}</span></li>'
ROW = "<tr><td>{}</td><td>{}</td><td>{}</td></tr>"
HEAD = "<tr><th>Lager</th><th>Gebiet</th><th>Bestand</th></tr>"
PLAIN_HEAD = ROW.format("Lager", "Gebiet", "Bestand")


def varied(form, odd_form, places, rows=REDUCED):
    return "".join((odd_form if n in places else form).format(*row) for n, row in enumerate(rows))


def among(form, rows, extras):
    """The rows, with each extra before the row of its number."""
    written = [*(form.format(*row) for row in rows), ""]
    return "".join(extras.get(n, "") + row for n, row in enumerate(written))


def depots(extras, rows=DEPOTS, head=HEAD):
    return f"<table>{head}{among(ROW, rows, extras)}</table>"


def sideways(*forms):
    """Each form is a table row around its cells, and the form of one cell."""
    columns = zip(forms, zip(*DEPOTS, strict=True), strict=True)
    rows = (row.format("".join(map(cell.format, own))) for (row, cell), own in columns)
    return f"<table>{''.join(rows)}</table>"


def replaced(rows, changes):
    return [changes.get(n, row) for n, row in enumerate(rows)]


def check(page, expected):
    columns = ("name", "value", "amount")[: len(expected[0])]
    page = f'<header><a href="/">Start</a> <a href="/help">Help</a></header><main>{page}</main>'
    assert rows_of(page, examples=expected[1:4], columns=columns) == expected


SALES = {
    "struck before, first and last": varied(CARD, CARD.replace("{1}", "<s>{2}</s> {1}"), (0, 7)),
    "struck after, with a saving": varied(
        CARD, CARD.replace("{1}", "<b>{1}</b> <strike>{2}</strike> <i>Offer ends soon</i>"), (4, 5)
    ),
    "struck by a style": "<ul>{}</ul>".format(
        varied(
            TILE, TILE.replace("</a>", '</a> <span style="text-decoration: line-through">{2}</span>'), (5,)
        )
    ),
    "former price with a caption": varied(
        CARD, CARD.replace("<div>", '<div class="prix-barre">Avant : <del>{2}</del></div><div>'), (0, 6)
    ),
    "all the examples reduced": varied(CARD, CARD.replace("{1}", "<del>{2}</del> <ins>{1}</ins>"), (1, 2, 3)),
    "badge with no class": varied(CARD, CARD.replace("<h4>", "<div>Nouveau</div><h4>"), (0, 4, 7)),
    "badge inside the heading": varied(
        CARD.replace("{0}", "<a href=/p>{0}</a>"),
        CARD.replace("{0}", "<em>Neu</em> <a href=/p>{0}</a>"),
        (5, 6),
    ),
}


@pytest.mark.parametrize("case", SALES)
def test_a_sale_changes_neither_name_nor_price(case):
    check(SALES[case], PLANTS)


def test_examples_that_are_struck_prices_ask_for_the_struck_prices():
    page = each(CARD.replace("{1}", "{1} <s>{2}</s>"), REDUCED)
    check(page, [(name, former) for name, _, former in REDUCED])


def test_the_former_price_is_blank_where_nothing_is_struck():
    page = varied(CARD.replace("{1}", "<del>{2}</del> {1}"), CARD, (0, 5))
    check(page, replaced(REDUCED, {n: (*PLANTS[n], "") for n in (0, 5)}))


BOUGHT = (
    '<div><img src="p.png"><h3><a href="/p">{0}</a></h3><p class="c">{1}</p><a href="/p">Details</a></div>'
)


@pytest.mark.parametrize("instead", ["", '<p class="gone">Sold out</p>'], ids=["nothing", "a notice"])
def test_a_sold_out_card_is_kept_without_a_price(instead):
    page = varied(BOUGHT, BOUGHT.replace('<p class="c">{1}</p>', instead), (5,))
    check(page, replaced(PLANTS, {5: ("Foxglove", "")}))


ADVERTS = {
    "no class, first": among(
        BOUGHT,
        PLANTS,
        {0: "<div><h3>Ask our gardeners</h3><p>We answer every question within a day.</p></div>"},
    ),
    "a newsletter box, last": among(
        CARD, PLANTS, {8: "<article><h4>Restez informé</h4><form><input><button>OK</button></form></article>"}
    ),
    "the class of the others": "<ul>{}</ul>".format(
        among(
            TILE, PLANTS, {5: '<li class="k3x"><img src="a.png"><p>Anzeige: Jetzt Strom wechseln!</p></li>'}
        )
    ),
    "a price in its text": among(
        BOUGHT,
        PLANTS,
        dict.fromkeys((4, 7), "<div><p>Spend <b>£50.00</b> and we plant it for you.</p></div>"),
    ),
}


@pytest.mark.parametrize("case", ADVERTS)
def test_an_advert_is_no_record(case):
    check(ADVERTS[case], PLANTS)


OTHER_STOCK = [(town, area, str(900 - 37 * n)) for n, (town, area, _) in enumerate(DEPOTS)]
TABLES = {
    "total at the top": depots({0: ROW.format("All depots", "", SUM)}),
    "total in German": depots({8: ROW.format("Insgesamt", "–", SUM)}),
    "total over two columns": depots({8: f'<tr><td colspan="2">Yhteensä</td><td>{SUM}</td></tr>'}),
    "total in a footer": depots({8: f"<tfoot>{ROW.format('合計', '全国', SUM)}</tfoot>"}),
    "a subtotal as the last row": depots(
        {5: ROW.format("Subtotal", "", 4320), 8: ROW.format("Subtotal", "", 1870)}
    ),
    "a total with decimals": depots({8: ROW.format("Alle", "", f"{SUM},0")}),
    "a mean in a footer": depots({8: f"<tfoot>{ROW.format('Mittel', '', 774)}</tfoot>"}),
    "header repeated": depots({4: HEAD, 8: HEAD}),
    "plain header repeated": depots({5: PLAIN_HEAD}, head=PLAIN_HEAD),
    "advert across a row": depots(
        {6: '<tr><td colspan="3"><a href="/ad">Regale zum halben Preis</a></td></tr>'}
    ),
    "continued under the same headers": f"{depots({}, DEPOTS[:5])}<p>Fortsetzung</p>{depots({}, DEPOTS[5:])}",
    "look-alike first": depots({}, OTHER_STOCK, HEAD.replace("Bestand", "Fläche")) + depots({}),
    "look-alike of other things": depots({})
    + depots(
        {},
        [("Weber", "Einkauf", "214"), ("Krause", "Versand", "380"), ("Vogel", "Einkauf", "119")],
        "<tr><th>Kontakt</th><th>Abteilung</th><th>Durchwahl</th></tr>",
    ),
    "on its side, with plain headers": sideways(
        *((f"<tr><td>{name}</td>{{}}</tr>", "<td>{}</td>") for name in ("Lager", "Gebiet", "Bestand"))
    ),
    "on its side, with a head": sideways(
        ("<thead><tr><td></td>{}</tr></thead>", "<th>{}</th>"),
        ("<tr><th>Gebiet</th>{}</tr><tr><th>Geöffnet</th>" + "<td>ja</td>" * 8 + "</tr>", "<td>{}</td>"),
        ("<tr><th>Bestand</th>{}</tr>", "<td>{}</td>"),
    ),
}


@pytest.mark.parametrize("case", TABLES)
def test_a_table_gives_its_records_and_nothing_else(case):
    check(TABLES[case], DEPOTS)


def test_a_row_with_only_its_header_cell_is_a_record():
    rows = replaced(DEPOTS, {5: ("Hohenau", "", "")})
    check(f"<table>{HEAD}{each('<tr><th>{}<td>{}<td>{}', rows)}</table>", rows)


def test_a_value_goes_by_its_caption():
    form = "<section><h3>{0}</h3><dl><dt>Gebiet<dd>{1}<dt>Bestand<dd>{2}</dl></section>"
    turned = "<section><h3>{0}</h3><dl><dt>Bestand<dd>{2}<dt>Gebiet<dd>{1}</dl></section>"
    check(varied(form, turned, (5,), DEPOTS), DEPOTS)


@pytest.mark.parametrize(
    "write",
    [
        lambda rows: f"<table>{HEAD}{each(ROW + '<tr><td colspan=3>Versand in einer Woche', rows)}</table>",
        lambda rows: depots({}, rows) + depots({}, OTHER_STOCK[:3], HEAD.replace("Bestand", "Fläche")),
    ],
    ids=["rows of details", "a look-alike"],
)
def test_a_saved_model_leaves_out_what_its_run_did(write):
    file = BytesIO()
    rows_of(write(DEPOTS), examples=DEPOTS[1:4], columns=("name", "value", "amount"), model_file=file)
    table = apply(file.getvalue(), snapshots([write(DEPOTS[::-1])]))
    assert values(table.rows, table.columns) == DEPOTS[::-1]


ATTRIBUTES = {
    "beside another value": ('<button aria-label="Buy {0} now for {1}">+</button>', PLANTS),
    "after a number": (
        '<i title="{1} stars from {2} votes"></i>',
        [(name, f"{stars}{'.5' * (n % 2)}", str(31 + 7 * n)) for n, (name, stars) in enumerate(RATED)],
    ),
    "aria-label": ('<span role="img" aria-label="{1} von 5 Sternen"></span>', RATED),
    "data attribute": ('<div data-max="5" data-score="{1}"></div>', RATED),
    "alt": ('<img src="stars.png" alt="Note : {1}/5">', RATED),
    "class name": ('<i class="col-6 icon rate_{1}"></i>', RATED),
    "content": ('<meta itemprop="price" content="{1}">', [(name, price[1:]) for name, price in PLANTS]),
    "datetime": ('<time datetime="{1}">last year</time>', SOWN),
    "input": ('<label>Quantity <input type="number" min="0" value="{1}"></label>', RATED),
}


@pytest.mark.parametrize("case", ATTRIBUTES)
def test_examples_can_point_at_an_attribute(case):
    form, rows = ATTRIBUTES[case]
    check(each(f"<section><h2>{{0}}</h2>{form}</section>", rows), rows)


def test_the_selected_option_is_the_value():
    def options(chosen):
        return "".join(f"<option{' selected' * (n == chosen)}>{n}</option>" for n in "12345")

    rows = [(name, options(count)) for name, count in RATED]
    check(f"<ol>{each('<li><b>{}</b> <select>{}</select></li>', rows)}</ol>", RATED)


def test_a_name_cut_short_is_read_whole_from_its_title():
    rows = [(name, price, name if len(name) < 12 else f"{name[:9]}…") for name, price in PLANTS]
    check(f"<table>{each('<tr><td title={0!r}>{2}</td><td>{1}</td></tr>', rows)}</table>", PLANTS)


MARKUP = {
    "a closed dialog": each(CARD, PLANTS) + f"<dialog>{CARD.format('Gift voucher', '£25.00')}</dialog>",
    "a custom property": each(CARD.replace("<div>", '<div style="--tip-display: none">'), PLANTS),
    "a div left open": f"<ul>{each('<li><div><b>{}</b> <i>{}</i></li>', PLANTS)}</ul>",
}


@pytest.mark.parametrize("case", MARKUP)
def test_the_records_are_those_that_a_browser_shows(case):
    check(MARKUP[case], PLANTS)


@pytest.mark.parametrize("name", ["old-price", "text-decoration-line-through", "price--compare"])
def test_a_class_name_may_strike_a_price_out(name):
    odd = CARD.replace("{1}", f'<span class="{name}">{{2}}</span> <span>{{1}}</span>')
    check(varied(CARD.replace("{1}", "<span>{1}</span>"), odd, (0, 5)), PLANTS)


def test_the_first_column_may_be_an_attribute_or_a_symbol():
    coded = [(f"P-{n}0", name) for n, (name, _) in enumerate(PLANTS)]
    check(each('<div data-code="{0}"><h3>{1}</h3><p>Hardy</p></div>', coded), coded)
    marked = [("+−"[n % 2], name) for n, (name, _) in enumerate(PLANTS)]
    check(f"<table>{each('<tr><td>{}<td>{}', marked)}</table>", marked)


def test_the_only_column_may_be_an_attribute():
    check(each('<li><time datetime="{1}">{0}</time>', SOWN), [(day,) for _, day in SOWN])


def test_a_bold_first_row_is_a_header():
    check(depots({}, head=ROW.format("<b>Lager</b>", "<b>Gebiet</b>", "<b>Bestand 2030</b>")), DEPOTS)


def test_a_caption_with_nothing_after_it_takes_no_other_captions_place():
    rows = replaced(DEPOTS, {6: ("Kirchberg", "", "95")})
    check(each("<div><h3>{}</h3><p><b>Gebiet:</b> {}<br><b>Bestand:</b> {}</p></div>", rows), rows)
