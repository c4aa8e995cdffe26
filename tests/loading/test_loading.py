"""Sources of every kind to pages, with their next pages."""

import threading

import pytest

from extraction.errors import InputError
from extraction.loading.sources import Loader
from extraction.types import FailedSource, Snapshot
from tests.support.scripted import NAMES, load_more, names_on
from tests.support.shop import PRODUCTS, as_catalogue, serve_catalogue, serve_scripted
from tests.support.site import LOOPBACK, Site


def load(sources, **options):
    return Loader(sources, **{"allowed_networks": LOOPBACK, "host_interval": 0} | options).pages


@pytest.fixture
def site():
    with Site() as site:
        yield site


def products_on(page):
    return [name for name, _, _ in PRODUCTS if name in page.text]


def test_sources_of_every_kind_keep_their_order_and_fail_alone(site, tmp_path):
    file = tmp_path / "a:b.html"
    file.write_bytes(b"<li>file")
    url, pasted = site.page("/", "<li>web"), Snapshot("Paste", b"<li>paste")
    gone, *pages, refused = load([site.url("/gone"), url, str(file), pasted, file, file.as_uri()])
    assert gone == FailedSource(site.url("/gone"), "The site answered 404 Not Found. Check the address.")
    assert [(page.name, page.text) for page in pages] == [
        (url, "web"),
        (str(file), "file"),
        ("Paste", "paste"),
        (str(file), "file"),
    ]
    assert refused.error == "Only addresses that start with http:// or https:// can be fetched."


def test_sources_are_fetched_side_by_side(site):
    all_waiting = threading.Barrier(3, timeout=10)

    def answer(handler):
        all_waiting.wait()
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n<html><li>" + handler.path.encode())

    pages = load([site.route(path, answer) for path in ("/a", "/b", "/c")])
    assert [page.text for page in pages] == ["/a", "/b", "/c"]


def test_a_batch_asks_for_robots_txt_once(site):
    pages = load([site.page(f"/{number}", f"<li>{number}") for number in range(30)])
    assert [int(page.text) for page in pages] == list(range(30))
    assert site.paths.count("/robots.txt") == 1


@pytest.mark.parametrize(
    ("cap", "count", "goes_on", "note"),
    [(1, 4, "/shop/2", ""), (2, 8, "/shop/3", "limit of 2 pages"), (3, 12, "", ""), (100, 12, "", "")],
)
def test_next_pages_are_followed_up_to_the_cap(site, cap, count, goes_on, note):
    (page,) = load([serve_catalogue(site)], max_pages=cap)
    assert len(products_on(page)) == count
    assert page.next_url == (goes_on and site.url(goes_on))
    assert note in page.note if note else not page.note
    assert [page.text[sheet.start :][:9] for sheet in page.sheets] == ["Catalogue"] * (count // 4)


@pytest.mark.parametrize("after_last", ["/shop/1", "/shop/2#top", "/moved", "/copy"])
def test_a_pager_that_loops_is_left(site, after_last):
    url = serve_catalogue(site, after_last=after_last)
    site.redirect("/moved", "/shop/1")
    site.page("/copy", as_catalogue(PRODUCTS[:4], "/copy/2"))
    (page,) = load([url], max_pages=100)
    assert len(page.sheets) == 3
    assert "after page 3" in page.note
    assert not page.next_url
    assert "/copy/2" not in site.paths


def test_a_later_page_that_fails_keeps_those_before_it(site):
    url = serve_catalogue(site)
    site.page("/shop/3", status=404)
    (page,) = load([url], max_pages=9)
    assert len(products_on(page)) == 8
    assert "Page 3" in page.note
    assert "404" in page.note


def test_a_last_page_may_hold_one_record(site):
    (page,) = load([serve_catalogue(site, PRODUCTS[:9])], max_pages=9)
    assert any(len(candidate.records) == 9 for candidate in page.lists)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_pages": 0}, "1 to 100 pages"),
        ({"render": "yes"}, "auto, always, never"),
        ({"host_interval": -1}, "from 0 to 3600"),
        ({"host_interval": float("nan")}, "from 0 to 3600"),
    ],
)
def test_an_unusable_option_is_refused_before_any_request(site, options, cause):
    with pytest.raises(InputError, match=cause):
        load([site.url("/")], **options)
    assert not site.requests


@pytest.mark.parametrize("label", ["Next", "Older posts", ""])
@pytest.mark.parametrize("front", ["/log", "/log?page=3"])
def test_page_numbers_that_fall_are_followed(site, front, label):
    for number in (3, 2, 1):
        links = [f"<b>{n}</b>" if n == number else f'<a href="/log?page={n}">{n}</a>' for n in (3, 2, 1)]
        links += [f'<a href="/log?page={number - 1}">{label}</a>'] * bool(label and number > 1)
        products = PRODUCTS[12 - 4 * number : 16 - 4 * number]
        body = f'{as_catalogue(products)}<div class="pager">{" ".join(links)}</div>'
        site.page(front if number == 3 else f"/log?page={number}", body)
    [page] = load([site.url(front)], max_pages=10)
    assert (names_on(page), page.page_count, page.next_url, page.note) == (NAMES, 3, "", "")


@pytest.mark.parametrize("render", ["auto", "always"])
def test_a_missing_browser_is_named_first(site, monkeypatch, render):
    monkeypatch.setenv("PATH", "")
    [failed] = load([serve_scripted(site)], render=render)
    assert failed.error.startswith("The browser for rendering is missing")


def test_without_rendering_a_list_behind_a_button_is_told_to_go_on(site):
    [page] = load([site.page("/", load_more())], render="never", max_pages=5)
    assert (names_on(page), page.goes_on) == (NAMES[:4], True)
    assert page.note.startswith("Rendering is off")
