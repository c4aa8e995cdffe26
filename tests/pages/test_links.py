"""The addresses of links and images."""

import pytest

from extraction.pages.parse import parse
from extraction.types import Snapshot

SITE = "https://shop.test"
DOT = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


def addresses(html, url=f"{SITE}/books/new"):
    page = parse(Snapshot("page", html.encode(), "text/html; charset=utf-8", url))
    return [link.addresses[0].removeprefix(SITE) for link in page.links]


@pytest.mark.parametrize(
    ("before", "href", "expected"),
    [
        ("", "emma", "/books/emma"),
        ("", " ../a b?x=1&amp;y=2\n", "/a%20b?x=1&y=2"),
        ("", "//cdn.test/emma", "https://cdn.test/emma"),
        ('<base href="/all/">', "emma", "/all/emma"),
        ('<base target="_top"><base href="https://cdn.test/">', "emma", "https://cdn.test/emma"),
        ('<title>Books</title><p>Notice</p><base href="/all/">', "emma", "/all/emma"),
        ('<base href="javascript:x">', "emma", "/books/emma"),
    ],
)
def test_a_link_is_made_absolute(before, href, expected):
    assert addresses(f'{before}<a href="{href}">Emma</a>') == [expected]


@pytest.mark.parametrize("href", ["", "#", "javascript:go()", " JAVA\nSCRIPT:go()", DOT, "x" * 2_001])
def test_what_is_no_address(href):
    assert addresses(f'<a href="{href}">Emma</a>') == []


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (f"<!-- saved from url=(0024){SITE}/books/ -->", "/books/emma"),
        (f'<link rel="canonical" href="{SITE}/books/">', "/books/emma"),
        (f'<meta property="og:url" content="{SITE}/books/">', "/books/emma"),
        ("", "emma"),
    ],
)
def test_a_saved_page_may_say_where_it_came_from(before, expected):
    assert addresses(f'{before}<a href="emma">Emma</a>', url="") == [expected]


@pytest.mark.parametrize(
    "image",
    [
        '<img src="/real.jpg">',
        '<img src="/real.jpg" srcset="/large.jpg 2x" data-lazy="true">',
        '<img src="/real.jpg" data-fallback-src="/none.png" data-hover-image="/back.jpg">',
        '<img src="/real.jpg" data-url="/books/emma" data-share-url="https://social.test/">',
        '<img src="/wait.gif" data-src="/real.jpg">',
        '<img src="/wait.gif" data-original="/real.jpg">',
        '<img src="/wait.gif" data-url="/real.jpg">',
        f'<img src="{DOT}" data-lazy-src="/real.jpg">',
        '<img src="/wait.gif" data-srcset="/small.jpg 200w,/real.jpg 800w">',
        f'<img src="{DOT}" srcset="{DOT} 1w, /w_1,h_1/small.jpg 200w, /real.jpg 800w">',
        '<img src="/img/placeholder.png" srcset="/small.jpg, /real.jpg 1.5x">',
        '<picture><source srcset="/real.jpg"><img></picture>',
        '<picture><source srcset="/real.webp"><img src="/real.jpg"></picture>',
        '<picture><source data-srcset="/real.jpg"><img src="/wait.gif"></picture>',
        '<img src="/wait.gif"><noscript><img src="/real.jpg"></noscript>',
        f'<noscript><img src="/real.jpg"></noscript> <img src="{DOT}">',
        '<noscript><img src="/real.jpg"></noscript><img src="/wait.gif">',
        '<div><noscript><img src="/real.jpg"></noscript></div>',
        '<p><img src="/real.jpg"><noscript><img src="/count" width="1" height="1"></noscript></p>',
        '<div style="color: red; background: #fff url(/real.jpg) no-repeat"></div>',
        '<div style="background-image: url(&quot;/real.jpg&quot;)"></div>',
        '<div data-bg="/real.jpg" style="background-image: url(/wait.gif)"></div>',
        "<div data-bg=\"url('/real.jpg')\"></div>",
    ],
)
def test_an_image_gives_its_real_address(image):
    assert addresses(f"<body>{image}") == ["/real.jpg"]


def test_a_quoted_background_may_hold_brackets():
    assert addresses("<p style=\"background: url('/emma(1).jpg')\">") == ["/emma(1).jpg"]


@pytest.mark.parametrize("markup", [f'<img src="{DOT}">', '<p data-bg="dark">', '<p data-background="#fff">'])
def test_what_is_no_image(markup):
    assert addresses(markup) == []


@pytest.mark.parametrize(
    "name", ["fjord-blanket", "lazy-boy-chair", "blank-notebook", "wheel-spacer", "1234"]
)
def test_a_products_name_makes_no_placeholder(name):
    assert addresses(f'<img src="/{name}.jpg" srcset="/large.jpg 2x">') == [f"/{name}.jpg"]


@pytest.mark.parametrize(
    "name",
    ["blank.gif?v=2", "lazyload.png", "loading2.gif", "img_lazy-3fa9c1.svg", "shop-placeholder-9x9.png"],
)
def test_a_placeholder_gives_way(name):
    assert addresses(f'<img src="/{name}" srcset="/real.jpg 2x">') == ["/real.jpg"]


@pytest.mark.parametrize("pair", ['<img src="/wait.gif">{}', '{}<img src="/wait.gif">'])
def test_each_image_of_a_row_gets_its_own_fallback(pair):
    row = "".join(pair.format(f'<noscript><img src="/{n}.jpg"></noscript>') for n in range(3))
    assert addresses(f"<p>{row}</p>") == ["/0.jpg", "/1.jpg", "/2.jpg"]


def test_a_fallback_goes_to_the_image_that_waits():
    row = f'<img src="/sale.png"><noscript><img src="/real.jpg"></noscript><img src="{DOT}">'
    assert addresses(row) == ["/sale.png", "/real.jpg"]
