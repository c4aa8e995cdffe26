"""Lists that go on at a press or a scroll. Each page gets a Chromium, so a test loads several at once."""

import json

import pytest

from extraction.errors import SourceError
from extraction.fetch import Fetcher, FetchPolicy, browser_problem, parse_networks
from extraction.loading.following import read_url
from extraction.loading.reading import read_page
from extraction.loading.sources import Loader
from tests.support.scripted import NAMES, load_more, names_on, scripted
from tests.support.site import LOOPBACK, Site

ROUTES = scripted(
    "<div id=app></div>",
    """
    (onhashchange = () => {
      const page = Number(location.hash.slice(7) || 1);
      const links = [1, 2, 3].map(n => `<a href="#/page/${n}">${n}</a>`).join(" ");
      app.innerHTML = `<ul>${rows(4 * page - 4, 4 * page)}</ul><p>${links}</p>`;
    })();
    """,
)
FEED = scripted(
    "<style>li {height: 900px}</style><ul id=list></ul>",
    """
    let shown = 0;
    (onscroll = () => innerHeight + scrollY > document.body.offsetHeight && add(shown, shown += 3))();
    """,
)
WINDOWED = scripted(
    '<div id=pane style="height: 400px; overflow: auto"><ul id=list style="margin: 0"></ul></div>'
    "<style>li {height: 100px} ul {height: 1200px; box-sizing: border-box} * {overflow-anchor: none}</style>",
    """
    (pane.onscroll = () => {
      const first = Math.floor(pane.scrollTop / 100);
      list.style.paddingTop = `${100 * first}px`;
      list.innerHTML = rows(first, first + 4);
    })();
    """,
)


@pytest.fixture
def site():
    if problem := browser_problem():
        pytest.skip(problem)
    with Site() as site:
        yield site


@pytest.fixture
def load(site, monkeypatch):
    monkeypatch.setattr("extraction.fetch.rendering.advance.SCROLLS_PER_PAGE", 2)
    monkeypatch.setattr("extraction.fetch.rendering.advance._WATCHING_SECONDS", 0.1)

    def load(*pages, max_pages):
        urls = [site.page(f"/{number}", page) for number, page in enumerate(pages)]
        return Loader(urls, max_pages=max_pages, allowed_networks=LOOPBACK, host_interval=0).pages

    return load


def extent(page):
    return names_on(page), page.page_count, page.goes_on


def test_a_list_that_ends_within_the_cap_is_whole_and_in_order(load, site):
    site.page("/robots.txt", "User-agent: *\nDisallow: /track\n")
    slow = load_more(before='fetch("/track").catch(() => {}); await sleep(shown == 4 ? 2200 : 0)')
    pages = load(slow, ROUTES, FEED, WINDOWED, max_pages=3)
    assert list(map(extent, pages)) == [(NAMES, count, False) for count in (3, 3, 2, 1)]
    assert [page.note for page in pages] == [""] * 4


def test_a_cap_of_one_keeps_the_first_scrolls_and_tells_whether_the_list_goes_on(load):
    unused = load_more(batch=12) + "<script>more.remove()</script>"
    pages = load(load_more(), FEED, unused, max_pages=1)
    assert list(map(extent, pages)) == [(NAMES[:4], 1, True), (NAMES[:9], 1, True), (NAMES, 1, False)]


def test_a_form_a_login_or_a_failure_ends_the_list_and_is_named(load, site):
    site.page("/batch", status=500)
    form = "<form id=search action=/submitted></form>"
    pages = load(
        load_more(f"<button id=more>Load more</button>{form}", "return search.submit()"),
        load_more(before='return list.insertAdjacentHTML("afterend", "<input type=password>")'),
        load_more(before='if (!(await fetch("/batch")).ok) return'),
        max_pages=5,
    )
    for page, cause in zip(pages, ("form", "login", "500"), strict=True):
        assert extent(page) == (NAMES[:4], 1, True)
        assert cause in page.note
    assert not [path for path in site.paths if "submitted" in path]


def test_the_snapshot_alone_has_the_rows_the_data_and_how_far_it_got(site):
    data = {"@type": "Product", "name": "<b>Oak</b>"}
    url = site.page("/", f'{ROUTES}<script type="application/ld+json">{json.dumps(data)}</script>')
    fetcher = Fetcher(FetchPolicy(parse_networks(LOOPBACK), host_interval=0))
    snapshot, _ = read_url(fetcher, url, max_pages=2)
    page = read_page(snapshot)
    assert extent(page) == (NAMES[:8], 2, True)
    assert json.loads(page.data[0]) == {"ld": [data]}

    site.page("/", load_more("<form><button id=more>Load more</button></form>"))
    with pytest.raises(SourceError, match="forms are never submitted"):
        read_url(fetcher, url, max_pages=2, previous=snapshot)
