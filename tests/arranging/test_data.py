"""JSON, XML, and the data in a page's scripts."""

import json
from io import BytesIO

import pytest

from extraction import Examples, apply, extract
from extraction.fetch import snapshot_from_upload
from tests.support.item_sites import things, values_of
from tests.support.site import LOOPBACK, Site

ROWS = [(name, maker.replace("&", "and"), price[1:]) for name, maker, price, *_ in things(9, seed=5)]
EXAMPLES = Examples(("Name", "Maker", "Price"), tuple(ROWS[:3]))


def objects(rows=ROWS):
    return [{"id": n, "title": r[0], "by": {"name": r[1]}, "cost": r[2]} for n, r in enumerate(rows)]


def file(text, name="page.html"):
    return snapshot_from_upload(name, text.encode())


def shown(rows=ROWS):
    return "<ul>" + "".join(f"<li><b>{row[0]}</b> <a href=/buy>Buy</a></li>" for row in rows) + "</ul>"


def ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def tags(form):
    return "".join(form.format(*row) for row in ROWS)


FILES = {
    "array.json": json.dumps(objects()),
    "nested.json": json.dumps(
        {"meta": {"n": 9}, "tags": [{"t": "a"}, {"t": "b"}], "data": {"hits": objects()}}
    ),
    "lines.jsonl": "\n".join(map(json.dumps, objects())) + "\n",
    "by id.json": json.dumps({f"k{each['id']}": each for each in objects()}),
    "rows.json": json.dumps([list(row) for row in ROWS]),
    "columns.json": json.dumps(dict(zip("abc", map(list, zip(*ROWS, strict=True)), strict=True))),
    "named otherwise.txt": "\ufeff" + json.dumps(objects(), indent=2),
    "plain.xml": f"<all>{tags('<thing cost={2!r}><t>{0}</t><by>{1}</by></thing>')}</all>",
    "feed.rss": '<rss version="2.0" xmlns:dc="d"><channel><title>New</title>'
    + tags("<item><title><![CDATA[{0}]]></title><dc:creator>{1}</dc:creator><p>{2}</p></item>")
    + "</channel></rss>",
    "feed.atom": '<feed xmlns="http://www.w3.org/2005/Atom"><title>New</title>'
    + tags("<entry><title>{0}</title><author><name>{1}</name></author><summary>{2}</summary></entry>")
    + "</feed>",
    "next.html": '<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">'
    + json.dumps({"props": {"items": objects()}})
    + "</script>",
    "rows in a script.html": f"<li>Home<li>Help<script>const all = {json.dumps(ROWS)};</script>",
    "state.html": "<ul><li>Home<li>Help<li>Cart</ul><script>window.STATE = {items: ["
    + tags("{{title: '{0}', by: \"{1}\", cost: {2},}},")
    + "]};</script>",
}


@pytest.mark.parametrize("name", FILES)
def test_an_arrays_objects_are_records(name):
    assert values_of(extract(EXAMPLES, [file(FILES[name], name)])) == ROWS


def test_a_missing_key_shifts_nothing():
    some = objects()
    del some[5]["by"]
    table = extract(EXAMPLES, [file(json.dumps(some), "a.json")])
    assert values_of(table)[5] == (ROWS[5][0], "", ROWS[5][2])


def test_without_examples_the_keys_name_the_columns():
    table = extract(None, [file(FILES["array.json"], "a.json")])
    assert {"title", "cost"} <= {name.lower() for name in table.columns}
    assert len(table.rows) == len(ROWS)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", FILES["array.json"][:-30], "damaged or cut short at line 1"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xml", FILES["plain.xml"][:-30], "cut short"),
    ],
    ids=["json", "deep", "xml"],
)
def test_damaged_data_is_said_to_be(name, text, message):
    assert message in extract(EXAMPLES, [file(text, name)]).sources[0].error


def test_entities_in_xml_lose_no_text_and_read_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    head = f'<?xml version="1.0"?><!DOCTYPE all [<!ENTITY s SYSTEM "{secret.as_uri()}"><!ENTITY x "Ltd">]>'
    table = extract(
        EXAMPLES,
        [file(head + FILES["plain.xml"].replace(ROWS[5][0], "X &x; & Caf&eacute; &s; &amp; Y"), "a.xml")],
    )
    assert values_of(table) == [*ROWS[:5], ("X Ltd & Café &s; & Y", *ROWS[5][1:]), *ROWS[6:]]
    assert "hunter2" not in str(table)


def test_a_row_takes_cells_from_the_page_and_from_its_data_in_whatever_order():
    data = [{"@type": "Product", "name": r[0], "offers": {"price": r[2]}} for r in reversed(ROWS)]
    page = "".join(f"<p><b>{row[0]}</b> <i>{row[1]}</i></p>" for row in ROWS) + ld(data)
    table = extract(EXAMPLES, [file(page)])
    assert (values_of(table), table.sources[0].layout) == (ROWS, "list and data")
    maker, price = (table.rows[4].cells[name].mentions[0].location for name in ("Maker", "Price"))
    assert (maker, price.is_data) == (None, True)


def test_records_of_one_name_are_paired_in_order_and_doubted():
    rows = [*ROWS, (ROWS[8][0], "Other Ltd.", "1.00")]
    table = extract(EXAMPLES, [file(shown(rows) + ld(objects(rows)))])
    records = table.sources[0].records
    assert [record.cells["Price"].value for record in records] == [row[2] for row in rows]
    assert [record.cells["Price"].confidence >= 0.9 for record in records[7:]] == [True, False, False]


def test_data_that_has_more_records_than_are_shown_gives_them_all():
    assert values_of(extract(EXAMPLES, [file(shown(ROWS[:4]) + ld(objects()))])) == ROWS


def test_data_is_left_alone_where_the_page_shows_everything():
    page = "".join(f"<li>{' | '.join(row)}</li>" for row in ROWS[:6]) + ld(objects())
    table = extract(EXAMPLES, [file(page)])
    assert (values_of(table), table.sources[0].layout) == (ROWS[:6], "")


@pytest.mark.parametrize("has_list", [True, False])
def test_a_saved_model_and_a_second_page_read_the_data_alike(has_list):
    def page(rows, name):
        return file(shown(rows) * has_list + ld(objects(rows)), name)

    pages = [page(ROWS[:5], "1.html"), page(ROWS[5:], "2.html")]
    assert sorted(values_of(extract(EXAMPLES, pages))) == sorted(ROWS)
    extract(EXAMPLES, pages[:1], model_file=(model := BytesIO()))
    assert values_of(apply(model.getvalue(), pages[1:])) == ROWS[5:]


@pytest.mark.parametrize(
    ("paths", "wrap"),
    [
        (["/a", "/a?cursor=x", "/a?cursor=y"], lambda items, more: ({"items": items, "next": more}, {})),
        (["/a", "/b", "/c"], lambda items, more: ({"d": items, "links": {"next": {"href": more}}}, {})),
        (
            ["/a", "/b", "/c"],
            lambda items, more: (items, {"Link": more and f'</a>; rel="first", <{more}>; rel="next"'}),
        ),
        (["/a?page=1", "/a?page=2", "/a?page=3", "/a?page=4"], lambda items, more: (items, {})),
        ([f"/a?limit=3&offset={n}" for n in (0, 3, 6, 9)], lambda items, more: ({"results": items}, {})),
    ],
    ids=["body", "nested", "header", "page", "offset"],
)
def test_an_apis_next_pages_are_followed_to_their_end(paths, wrap):
    with Site() as site:
        for n, path in enumerate(paths):
            body, headers = wrap(objects()[3 * n : 3 * n + 3], paths[n + 1] if n < 2 else None)
            site.page(path, json.dumps(body), content_type="application/json", headers=headers)
        table = extract(
            EXAMPLES, [site.url(paths[0])], max_pages=9, allowed_networks=LOOPBACK, host_interval=0
        )
    assert values_of(table) == ROWS
    assert site.paths[1:] == paths
    assert not table.sources[0].is_cut_short
