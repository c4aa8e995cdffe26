"""`extract` and `apply` on a site that the test serves."""

import csv
import io
from pathlib import Path

import pytest

from extraction.fetch import browser_problem
from extraction.formats import write_csv
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, as_catalogue, serve_catalogue, serve_scripted
from tests.support.site import LOOPBACK, Site
from webextract.cli import main

CARD = (
    '<div><img src="blank.gif" data-src="img/{0}.jpg"><h3><a href="../item/{0}">{1}</a></h3>'
    "<p>{2}</p><p>{3}</p></div>"
)


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WEBEXTRACT_ALLOWED_NETWORKS", LOOPBACK)
    write_seeds(COLUMNS, EXAMPLES)
    with Site() as site:
        yield site


@pytest.fixture
def command(capsys):
    def command(*words):
        status = main(words)
        output, messages = capsys.readouterr()
        return status, list(csv.reader(io.StringIO(output)))[1:], messages

    return command


@pytest.fixture
def extract(command):
    return lambda *words: command("extract", "--seeds", "seeds.csv", *words)


def write_seeds(columns, examples):
    Path("seeds.csv").write_bytes(write_csv(columns, examples, for_spreadsheet=False))


def test_a_next_page_is_offered_and_a_loop_is_named(site, extract):
    url = serve_catalogue(site, after_last="/shop/1")
    status, rows, messages = extract(url)
    assert (status, rows) == (0, PRODUCTS[:4])
    assert f"goes on at {site.url('/shop/2')}. To follow it, add --max-pages" in messages
    status, rows, messages = extract(url, "--max-pages", "50")
    assert (status, rows) == (0, PRODUCTS)
    assert "leads back to one already read" in messages


@pytest.mark.parametrize(("base", "folder"), [("", "/new/shop"), ('<base href="/cdn/en/">', "/cdn/en")])
def test_links_and_lazy_images_behind_a_redirect_are_absolute(site, extract, base, folder):
    site.page("/new/shop/all", base + "".join(CARD.format(n, *row) for n, row in enumerate(PRODUCTS)))
    wanted = [
        [
            name,
            site.url(f"{folder.rpartition('/')[0]}/item/{n}"),
            maker,
            price,
            site.url(f"{folder}/img/{n}.jpg"),
        ]
        for n, (name, maker, price) in enumerate(PRODUCTS)
    ]
    write_seeds([*COLUMNS, "Photo"], [[row[0], *row[2:]] for row in wanted[:2]])
    assert extract(site.redirect("/old", "/new/shop/all"), "--link", "product")[:2] == (0, wanted)


def test_a_shell_is_rendered_unless_that_is_turned_off(site, extract):
    if problem := browser_problem():
        pytest.skip(problem)
    url = serve_scripted(site)
    assert extract(url)[:2] == (0, PRODUCTS)
    status, _, messages = extract(url, "--render", "never")
    assert status == 1
    assert "empty shell" in messages


def test_a_saved_model_reads_the_next_pages_and_says_when_it_no_longer_fits(site, extract, command):
    assert extract(serve_catalogue(site), "--save-model", "shop.json")[0] == 0
    apply = ("apply", "--model", "shop.json", site.url("/shop/2"))
    assert command(*apply, "--max-pages", "9", "--strict")[:2] == (0, PRODUCTS[4:])

    changed = site.page("/changed", as_catalogue(PRODUCTS).replace("<li>", '<li class="tile">'))
    status, rows, messages = command(*apply, changed)
    assert (status, len(rows)) == (0, len(PRODUCTS))
    assert f"{changed}: The saved model may no longer fit" in messages
    assert command(*apply, changed, "--strict")[0] == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--link", "Colour"], "“Colour” is not one of the columns"),
        (["--save-model", "seeds.csv"], "overwrite an input"),
        (["--save-model", "nowhere/model.json"], "cannot be written"),
        (["--save-model", "a.json", "--output", "a.json"], "a file each"),
    ],
)
def test_a_wrong_call_is_refused_before_any_request(site, extract, words, cause):
    status, _, messages = extract(site.url("/"), *words)
    assert (status, site.requests) == (2, [])
    assert cause in messages


def test_a_run_with_no_table_leaves_an_earlier_model_alone(site, extract):
    Path("shop.json").write_text("earlier")
    assert extract(site.url("/gone"), "--save-model", "shop.json")[0] == 1
    assert Path("shop.json").read_text() == "earlier"


def test_a_file_that_is_no_model_is_refused(site, command):
    status, _, messages = command("apply", "--model", "seeds.csv", site.url("/"))
    assert (status, site.requests) == (2, [])
    assert "not a WebExtract model" in messages
