"""Columns that a list lacks, read from the page that each record links to."""

from functools import partial
from html import escape
from io import BytesIO

import pytest

from extraction import Examples, InputError, Snapshot, apply, extract
from extraction.loading.sources import Loader
from tests.support.item_sites import (
    COLUMNS,
    as_zip,
    item_page,
    list_page,
    serve_shop,
    serve_thing,
    things,
    values_of,
)
from tests.support.site import LOOPBACK, Site

ROWS = things(12, seed=3)
EXAMPLES = Examples(COLUMNS, tuple(ROWS[:3]))
FETCHING = {"allowed_networks": LOOPBACK, "host_interval": 0}
read = partial(extract, details=True, **FETCHING)


@pytest.fixture
def site():
    with Site() as site:
        yield site


def saved_shop():
    pages = {f"p/{n}.html": item_page(row, ROWS[:4], "boxes") for n, row in enumerate(ROWS)}
    return {"index.html": list_page(ROWS, folder="p/"), **pages}


def test_the_link_is_found_by_the_examples_and_each_page_is_fetched_once(site):
    table = read(EXAMPLES, [serve_shop(site, ROWS, 5)], max_pages=5)
    assert (values_of(table), table.notes) == (ROWS, ())
    assert len(site.paths) == len(set(site.paths))
    assert sum(path.startswith("/makers") for path in site.paths) <= 1
    name, date = (table.rows[7].cells[column].mentions[0] for column in ("Name", "Released"))
    assert (name.location, date.location.page) == (None, site.url("/p/7.html"))
    (listed,) = Loader([site.url("/list/1")], max_pages=5, **FETCHING).pages
    assert (listed.quote(name.span), table.sources[0].sheets) == (ROWS[7][0], listed.sheets)


def test_without_being_asked_it_fetches_none_and_says_how(site):
    table = extract(EXAMPLES, [serve_shop(site, ROWS)], **FETCHING)
    assert site.paths == ["/robots.txt", "/list/1"]
    assert "add --details" in table.notes[-1]


def test_a_page_that_fails_costs_its_own_cells_which_are_not_surely_blank(site):
    url = serve_shop(site, ROWS)
    site.page("/p/6.html", status=404)
    table = read(EXAMPLES, [url])
    assert values_of(table) == [*ROWS[:6], (ROWS[6][0], "", ROWS[6][2], "", "", ""), *ROWS[7:]]
    assert max(table.rows[6].blanks.values()) < 0.9
    assert table.notes == (
        f"{url}: Nothing was read from {site.url('/p/6.html')}. The site answered 404 Not Found. "
        "Check the address.",
    )


def test_in_a_table_the_link_is_the_one_in_the_right_column(site):
    serve_shop(site, ROWS)
    cells = (
        f'<td><a href="/p/{(n + 1) % 12}.html">Similar</a><td>{escape(row[0])}<td>{row[2]}'
        + f'<td><a href="/p/{n}.html">View</a>' * (n != 5)
        for n, row in enumerate(ROWS)
    )
    table = read(EXAMPLES, [site.page("/table", "<table>" + "".join(f"<tr>{row}" for row in cells))])
    assert values_of(table) == [*ROWS[:5], (ROWS[5][0], "", ROWS[5][2], "", "", ""), *ROWS[6:]]


def test_a_picture_on_the_linked_page_is_a_column(site):
    url = serve_shop(site, ROWS)
    for n, row in enumerate(ROWS):
        serve_thing(site, n, f'<img src="/logo.png"><h1>{row[0]}</h1><img class="big" src="/big/{n}.jpg">')
    wanted = [(row[0], site.url(f"/big/{n}.jpg")) for n, row in enumerate(ROWS)]
    assert values_of(read(Examples(("Name", "Photo"), tuple(wanted[:3])), [url])) == wanted


def test_a_list_page_without_an_example_is_read_like_the_one_with_them(site):
    table = read(EXAMPLES, [serve_shop(site, ROWS, 6), site.url("/list/2")])
    assert sorted(values_of(table)) == sorted(ROWS)


def test_a_saved_model_follows_the_links(site):
    read(EXAMPLES, [serve_shop(site, ROWS)], model_file=(model := BytesIO()))
    new = things(7, seed=8)
    table = apply(model.getvalue(), [serve_shop(site, new)], **FETCHING)
    assert (values_of(table), table.notes) == (new, ())


def test_values_that_are_behind_no_link_are_said_to_be_so(site):
    examples = Examples(("Name", "Code"), ((ROWS[0][0], "ZX-991"), (ROWS[1][0], "ZX-992")))
    table = read(examples, [serve_shop(site, ROWS)])
    assert "No page that the examples' records link to has their values." in table.notes[0]
    assert sum(path.startswith("/p/") for path in site.paths) == 2


def test_a_local_file_links_only_into_its_own_folder(tmp_path):
    files = saved_shop()
    (tmp_path / "secret.html").write_text(files["p/9.html"], encoding="utf-8")
    index = files["index.html"].replace("p/9.html", "p/../../secret.html")
    files["index.html"] = index.replace("p/10.html", str(tmp_path / "secret.html"))
    for name, body in files.items():
        (tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "shop" / name).write_text(body, encoding="utf-8")
    (link := tmp_path / "shop/p/11.html").unlink()
    link.symlink_to(tmp_path / "secret.html")
    table = read(EXAMPLES, [tmp_path / "shop/index.html"])
    assert values_of(table)[:9] == ROWS[:9]
    assert [sorted(row.cells) for row in table.rows[9:]] == [["Name", "Price"]] * 3
    assert all("outside the folder" in page.error for page in table.sources[0].failed_pages)
    assert table.sources[0].failed_pages


def test_a_snapshot_never_names_a_file(tmp_path, monkeypatch):
    for name, body in (files := saved_shop()).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(body, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    table = read(EXAMPLES, [Snapshot("index.html", files["index.html"].encode())])
    assert not any("Released" in row.cells for row in table.rows)


def test_a_saved_site_with_its_index_gives_each_thing_once(tmp_path):
    (tmp_path / "shop.zip").write_bytes(as_zip(saved_shop()))
    assert values_of(read(EXAMPLES, [tmp_path / "shop.zip"])) == ROWS


def test_details_need_an_example():
    with pytest.raises(InputError, match="needs an example row"):
        read(None, [Snapshot("a", b"<li>Ash<li>Birch")])


def test_examples_stay_whole_and_with_their_own_records_in_a_long_list_of_like_names(site):
    rows = [
        (f"{letter}xo College", f"{700 + n} Harbor Ave") for n, letter in enumerate("ABCDEFGHIJKLMNOPQRST")
    ]
    for n, (name, street) in enumerate(rows):
        site.page(f"/c/{n}", f"<h1>{name}</h1><p class=at>{street}<br>Austin, TX</p>")
    links = "".join(f'<li><a href="/c/{n}">{name}</a>' for n, (name, _) in enumerate(rows))
    url = site.page("/", f"<p>{'Welcome to the register. ' * 40}</p><ul>{links}</ul>")
    assert values_of(read(Examples(("Name", "Street"), tuple(rows[:3])), [url])) == rows
