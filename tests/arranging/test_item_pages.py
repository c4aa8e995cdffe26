"""Pages that are one record each: given one by one, or as a folder, a ZIP file or a file of addresses."""

import json
from io import BytesIO

import pytest

from extraction import Examples, Snapshot, apply, extract
from extraction.arranging.arrange import arrange
from extraction.corrections import Override, Reject, Reread
from extraction.errors import SourceError
from extraction.limits import MAX_ITEM_PAGES
from extraction.loading.reading import read_page
from extraction.pages.addresses import addresses_in
from extraction.pages.parse import parse
from extraction.pipeline import extract_pages
from tests.support.item_sites import COLUMNS, STYLES, as_zip, item_page, item_pages, things, values_of
from tests.support.site import LOOPBACK, Site

ROWS = things(9, seed=4)
EXAMPLES = Examples(COLUMNS, tuple(ROWS[:3]))
PAGES = item_pages(ROWS, seed=1)


def snapshots(pages):
    return [Snapshot(name, body.encode(), "text/html; charset=utf-8") for name, body in pages.items()]


def facts(name, **fields):
    lines = "".join(f"<li>{caption.replace('_', ' ')}: {value}</li>" for caption, value in fields.items())
    return f"<nav>Home</nav><h1>{name}</h1><ul>{lines}</ul>"


def numbered(*pages):
    return snapshots({f"{number}.html": page for number, page in enumerate(pages)})


@pytest.mark.parametrize("style", STYLES)
def test_each_page_is_one_row_whatever_its_markup(style):
    table = extract(EXAMPLES, snapshots(item_pages(ROWS, style, seed=2)))
    assert values_of(table) == ROWS
    assert [(source.name, len(source.records), source.layout) for source in table.sources] == [
        (name, 1, "items") for name in PAGES
    ]


def test_a_cell_is_located_in_the_text_of_its_own_page():
    table = extract(EXAMPLES, given := snapshots(PAGES))
    for number, row in enumerate(table.rows):
        for cell in row.cells.values():
            (mention,) = cell.mentions
            assert (mention.source, mention.record, mention.location.page) == (number, 0, given[number].name)
            assert (parse(given[number]).quote(mention.span), mention.location.span) == (
                cell.value,
                mention.span,
            )


def test_a_rule_for_one_page_holds_on_all_that_are_read_with_it():
    table = extract(EXAMPLES, snapshots(PAGES), rules='on exactly "p4.html": price never appears')
    assert table.rules[0].changed == len(ROWS)
    assert not any("did nothing" in note for note in table.notes)


def test_a_page_of_another_kind_is_named_and_gives_no_row():
    gone = PAGES["p0.html"].split("<main>")[0] + "<main><h1>Page not found</h1><p>Sorry.</p><p>Go back.</p>"
    table = extract(EXAMPLES, snapshots(PAGES | {"gone.html": gone}))
    assert values_of(table) == ROWS
    assert not table.sources[-1].records
    assert table.sources[-1].error


def test_pages_of_one_list_stay_lists_when_each_has_one_example():
    def page(rows):
        return "<h1>Things</h1><ul>" + "".join(f"<li><b>{r[0]}</b> <i>{r[2]}</i></li>" for r in rows)

    examples = Examples(("Name", "Price"), tuple((row[0], row[2]) for row in ROWS[::3]))
    table = extract(examples, numbered(*(page(ROWS[start : start + 3]) for start in (0, 3, 6))))
    assert sorted(values_of(table)) == sorted((row[0], row[2]) for row in ROWS)


def test_without_examples_the_captions_name_the_columns():
    table = extract(None, snapshots(item_pages(ROWS, "row headers", seed=0)))
    columns = dict(zip(table.columns, zip(*values_of(table), strict=True), strict=True))
    for wanted in zip(*ROWS, strict=True):
        assert wanted in columns.values()
    assert {"Weight", "Net weight"} & set(table.columns)


def test_further_names_and_a_varying_aside_are_told_apart():
    books = [("Emma", ["Ann Holt"], "Paperback"), ("Kim", ["Bo Ruiz"], "Hardcover")]
    books.append(("Dune (Two): Ash", ["Cy Quinn", "Di Keane"], "Audio"))
    pages = (
        f"<h1>{title} ({binding})</h1><p class=by>by {' and '.join(f'<a href=/a>{n}</a>' for n in names)}</p>"
        for title, names, binding in books
    )
    table = extract(Examples(("Title", "By"), (("Emma", "Ann Holt"), ("Kim", "Bo Ruiz"))), numbered(*pages))
    assert values_of(table)[2] == ("Dune (Two): Ash", "Cy Quinn and Di Keane")


def test_a_value_is_doubted_where_its_field_has_words_that_no_example_explains():
    titles = [("Emma", ""), ("Kim", ""), ("Dune", ""), ("Brag", " : The Art of Tooting")]
    pages = (
        facts(f"{title}<span class=sub>{more} (Cloth)</span>", Pages=300 + len(title))
        for title, more in titles
    )
    table = extract(Examples(("Title", "Pages"), (("Emma", "304"), ("Kim", "303"))), numbered(*pages))
    assert [row.cells["Title"].confidence >= 0.9 for row in table.rows[2:]] == [True, False]


def test_two_fields_that_the_examples_cannot_tell_apart_are_doubted_where_they_differ():
    prices = [("Ash", 10, 10), ("Birch", 12, 12), ("Cedar", 15, 15), ("Elm", 30, 24)]
    pages = (facts(name, Retail=f"${old}.00", Online=f"${new}.00") for name, old, new in prices)
    table = extract(Examples(("Name", "Cost"), (("Ash", "$10.00"), ("Birch", "$12.00"))), numbered(*pages))
    assert [row.cells["Cost"].confidence >= 0.9 for row in table.rows[2:]] == [True, False]


def test_a_column_that_no_example_fills_is_read_by_its_caption_and_is_never_sure():
    pages = [facts("Ash", Age=10), facts("Birch", Age=12), facts("Cedar", Age=15, Colleges="Old Hall")]
    examples = Examples(("Name", "Age", "College", "Motto"), (("Ash", "10", "", ""), ("Birch", "12", "", "")))
    last = extract(examples, numbered(*pages)).rows[2]
    assert (last.cells["College"].value, last.cells["College"].confidence < 0.9) == ("Old Hall", True)
    assert last.blanks["Motto"] < 0.9


def test_values_in_data_attributes_and_addresses_are_columns_too():
    rows = [(name, f"SKU-{n}77", f"4.{n}", f"https://s.example/{n}.jpg") for n, (name, *_) in enumerate(ROWS)]
    pages = (
        f'<img src="https://s.example/logo.png"><h1>{name}</h1><img class="photo" src="{photo}"><p>New</p>'
        f'<div class="stars" data-score="{score}"></div><p>Free returns</p>'
        f'<script type="application/ld+json">{json.dumps({"@type": "Product", "sku": sku})}</script>'
        for name, sku, score, photo in rows
    )
    table = extract(Examples(("Name", "Code", "Score", "Photo"), tuple(rows[:2])), numbered(*pages))
    assert values_of(table) == rows
    assert table.rows[3].cells["Code"].mentions[0].location.is_data


def test_files_of_one_object_each_are_items():
    files = [Snapshot(f"{n}.json", json.dumps({"t": r[0], "of": {"p": r[2]}}).encode(), "application/json")
             for n, r in enumerate(ROWS)]  # fmt: skip
    wanted = [(row[0], row[2]) for row in ROWS]
    assert values_of(extract(Examples(("Name", "Price"), tuple(wanted[:2])), files)) == wanted


def test_a_correction_follows_its_page_when_the_values_change():
    def read(pages, corrections=()):
        arranged = arrange(list(map(read_page, snapshots(pages))), None, EXAMPLES)
        return extract_pages(EXAMPLES, arranged, corrections=corrections)

    refs = [source.records[0].ref for source in read(PAGES).sources]
    assert [ref.source for ref in refs] == list(PAGES)
    said = [
        Reject(refs[4]),
        Override(refs[5], "Maker", "Mine"),
        Reread(refs[6], "Released", ROWS[6][3][-4:]),
    ]
    cheaper = (*ROWS[5][:2], "$1.00", *ROWS[5][3:])
    table = read(PAGES | {"p5.html": item_page(cheaper, ROWS, "terms", 1)}, said)
    assert not table.lost_corrections
    assert [len(source.rejected) for source in table.sources] == [0, 0, 0, 0, 1, 0, 0, 0, 0]
    assert values_of(table)[4][:3] == (ROWS[5][0], "Mine", "$1.00")
    assert values_of(table)[5][3] == ROWS[6][3][-4:]


def test_a_saved_model_reads_other_pages_of_the_template_even_one():
    extract(EXAMPLES, snapshots(PAGES), model_file=(model := BytesIO()))
    new = things(5, seed=9)
    pages = snapshots(item_pages(new, seed=1))
    table = apply(model.getvalue(), pages)
    assert (values_of(table), table.notes) == (new, ())
    assert values_of(apply(model.getvalue(), pages[4:])) == new[4:]
    assert "does not fit" in apply(model.getvalue(), numbered("<li>Ash<li>Birch")).sources[0].error


def test_a_folder_and_a_zip_file_are_one_source_each(tmp_path):
    files = PAGES | {"p0_files/ad.html": "<p>Buy", ".DS_Store": "x", "logo.png": "x", "empty.html": " "}
    for name, body in files.items():
        (tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "shop" / name).write_text(body, encoding="utf-8")
    (tmp_path / "shop.ZIP").write_bytes(as_zip(files))
    for source, start in ((tmp_path / "shop", f"{tmp_path}/shop/"), (tmp_path / "shop.ZIP", "")):
        table = extract(EXAMPLES, [source])
        assert values_of(table) == ROWS
        assert table.rows[7].cells["Price"].mentions[0].location.page == f"{start}p7.html"
        assert table.notes == (f"{source}: Nothing was read from {start}empty.html. The page is empty.",)


def test_a_set_of_list_pages_is_one_list_in_the_order_of_their_numbers(tmp_path):
    lists = {f"page{n}.html": "".join(f"<li>{r[0]} ({r[2]})" for r in ROWS[at : at + 3])
             for n, at in ((10, 6), (2, 3), (1, 0))}  # fmt: skip
    (tmp_path / "lists.zip").write_bytes(as_zip(lists))
    wanted = [(row[0], row[2]) for row in ROWS]
    table = extract(Examples(("Name", "Price"), tuple(wanted[:3])), [tmp_path / "lists.zip"])
    assert values_of(table) == wanted
    assert table.rows[8].cells["Name"].mentions[0].location.page == "page10.html"


def test_a_file_of_addresses_is_fetched_behind_the_guard(tmp_path):
    with Site() as site:
        urls = [site.page(f"/{name}", body) for name, body in PAGES.items()]
        (file := tmp_path / "urls.txt").write_text("\n".join([*urls, "ttp://typo", site.url("/gone")]))
        examples = Examples(
            (*COLUMNS, "Page"), tuple((*row, url) for row, url in zip(ROWS[:3], urls, strict=False))
        )
        assert (
            "None of its pages could be read" in extract(examples, [file], host_interval=0).sources[0].error
        )
        assert not site.requests
        table = extract(examples, [file], allowed_networks=LOOPBACK, host_interval=0)
    assert values_of(table) == [(*row, url) for row, url in zip(ROWS, urls, strict=True)]
    assert [page.name for page in table.sources[0].failed_pages] == [site.url("/gone")]
    assert table.notes[0] == f"{file}: No address was found on line 10."
    assert len(site.paths) == len(set(site.paths))


def test_addresses_that_are_themselves_the_examples_are_not_fetched(tmp_path):
    urls = [f"http://127.0.0.1:9/{name}" for name in ("ash", "birch", "cedar", "elm")]
    (file := tmp_path / "urls.txt").write_text("\n".join(urls))
    assert len(extract(Examples(("Address",), ((urls[0],), (urls[1],))), [file]).rows) == len(urls)


@pytest.mark.parametrize(
    "text",
    [
        "http://a.example/1\nHTTP://a.example/2,3",
        'My pages\r\nURL;\r\n\r\n"http://a.example/1";\r\n  HTTP://a.example/2,3;\r\nhttp://a.example/1\r\n;',
        "# saved today\nhttp://a.example/1\n\n# more\nHTTP://a.example/2,3\n",
    ],
)
def test_addresses_are_read_as_people_save_them(text):
    assert addresses_in(text) == (("http://a.example/1", "HTTP://a.example/2,3"), "")


def test_a_text_with_other_lines_is_no_file_of_addresses():
    assert addresses_in("http://a.example/1\nAsh, 1815\nhttp://a.example/2") == ((), "")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (as_zip(PAGES)[:500], "damaged or cut short"),
        (as_zip({"a.png": "x"}), "holds no page"),
        (as_zip({f"{n}.txt": "" for n in range(MAX_ITEM_PAGES + 1)}), "over 5,000 pages"),
    ],
    ids=["cut", "empty", "large"],
)
def test_a_zip_file_that_cannot_be_a_source_says_why(tmp_path, body, message):
    (tmp_path / "a.zip").write_bytes(body)
    assert message in extract(EXAMPLES, [tmp_path / "a.zip"]).sources[0].error


def test_too_many_addresses_are_refused():
    with pytest.raises(SourceError, match="the limit is 5,000"):
        addresses_in("\n".join(f"http://a.example/{n}" for n in range(MAX_ITEM_PAGES + 1)))


def test_a_caption_may_stand_under_its_figure():
    def page(name, **figures):
        boxes = "".join(f"<div><div>{n}</div><div>{caption}</div></div>" for caption, n in figures.items())
        return f"<h1>{name}</h1><section>{boxes}</section>"

    pages = [
        page(name, Beds=n + 2, Fee=f"${n}50", Tax=f"${n}17")
        for n, name in enumerate(("Ash", "Elm", "Oak"), 1)
    ]
    examples = Examples(("Name", "Beds", "Fee"), (("Ash", "3", "$150"), ("Elm", "4", "$250")))
    table = extract(examples, numbered(*pages, page("Yew", Beds=9, Tax="$917")))
    assert values_of(table)[2:] == [("Oak", "5", "$350"), ("Yew", "9", "")]


def test_an_empty_cell_does_not_take_the_next_caption():
    cases = [("Ash v. Elm", "Holt"), ("Oak v. Fir", "Ruiz"), ("Yew v. Box", "")]
    row = "<h1>{}</h1><table><tr><td><b>Judge:</b><td>{}<td><b>Type:</b><td>Civil</table>"
    table = extract(Examples(("Case", "Judge"), tuple(cases[:2])), numbered(*(row.format(*c) for c in cases)))
    assert values_of(table) == cases


def test_a_value_that_opens_another_is_read_where_it_stands_alone():
    rows = [(f"{brand} {model}", brand) for brand in ("Sonar", "Nikka") for model in ("Alder", "Birch")]
    pages = (f"<h1>{name}</h1><p class=maker>More from <a href=/b>{brand}</a></p>" for name, brand in rows)
    assert values_of(extract(Examples(("Name", "Brand"), tuple(rows[1:3])), numbered(*pages))) == rows


@pytest.mark.parametrize(
    ("around", "each", "is_whole"),
    [("<h3>Seats</h3><ul>{}</ul>", "<li>{}", True), ("<dl><dt>Seats{}</dl>", "<dd>{}", False)],
)
def test_a_field_with_more_entries_than_in_any_example_is_whole_or_doubted(around, each, is_whole):
    people = [("Ann Holt", ["Health"]), ("Bo Ruiz", ["Sport"]), ("Cy Quinn", ["Finance", "Culture"])]
    pages = (f"<h1>{name}</h1>" + around.format("".join(map(each.format, seats))) for name, seats in people)
    examples = Examples(("Name", "Seats"), (("Ann Holt", "Health"), ("Bo Ruiz", "Sport")))
    seats = extract(examples, numbered(*pages)).rows[2].cells["Seats"]
    assert seats.value == "Finance Culture" if is_whole else seats.confidence < 0.9


def test_a_field_that_nothing_names_is_never_surely_absent():
    rows = [("Ash", "4 May 1901"), ("Elm", "9 June 1902"), ("Oak", ""), ("Yew", ""), ("Fir", "")]
    pages = (f"<h1>{name}</h1><p>Welcome</p><p>{day}</p><p>Thank you</p>" for name, day in rows)
    table = extract(Examples(("Name", "Born"), tuple(rows[:2])), numbered(*pages))
    assert values_of(table) == rows
    assert table.rows[2].blanks["Born"] < 0.9
