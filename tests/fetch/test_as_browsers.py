"""Answers and links that browsers accept. Chromium is asked too, so that each case is known to be one."""

import gzip

import pytest

from extraction.errors import SourceError
from extraction.pages.parse import parse
from extraction.types import Snapshot
from tests.support.browser import chromium as open_chromium
from tests.support.fetching import fetch_url

PAGE = b"<p>Emma (1815)"
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CHUNKS = b"\r\n\r\n8\r\n<p>Emma \r\n6\r\n(1815)\r\n0\r\n\r\n"
CHUNKED = b"Transfer-Encoding: chunked" + CHUNKS
GZIPPED = HEAD + b"Content-Encoding: gzip\r\n\r\n"
ANSWERS = {
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" * 2 + HEAD + CHUNKED,
    "a space before a colon": HEAD + b"Cache-Control : x\r\n" + CHUNKED,
    "the same in the framing": HEAD + b"Transfer-Encoding : Chunked " + CHUNKS,
    "a line that is no header": HEAD + b"Warning\r\nBad name: x\r\n" + CHUNKED,
    "a folded header": HEAD + b"Transfer-Encoding:\r\n chunked" + CHUNKS,
    "many headers": HEAD + b"".join(b"X-%d: a\r\n" % n for n in range(500)) + CHUNKED,
    "a long header": HEAD + b"X-Policy: " + b"a" * 100_000 + b"\r\n" + CHUNKED,
    "a blank line first": b"\r\n" + HEAD + CHUNKED,
    "bare newlines": HEAD.replace(b"\r", b"") + b"\n" + PAGE,
    "bare newlines after chunks": HEAD + CHUNKED.replace(b"\r", b""),
    "a byte-order mark first": b"\xef\xbb\xbf" + HEAD + CHUNKED,
    "spaces first": b"  " + HEAD + CHUNKED,
    "chunks claimed in HTTP/1.0": HEAD.replace(b"1.1", b"1.0") + b"Transfer-Encoding: chunked\r\n\r\n" + PAGE,
    "a refresh after part of a second": HEAD + b"Refresh: .5; url=/page\r\n\r\n",
    "one length twice": HEAD + b"Content-Length: 14\r\n" * 2 + b"\r\n" + PAGE + b"more",
    "a length that is none": HEAD + b"Content-Length: unknown\r\n\r\n" + PAGE,
    "a length beside chunks": HEAD + b"Content-Length: 3\r\n" + CHUNKED,
    "a newline after gzip": GZIPPED + gzip.compress(PAGE) + b"\n",
    "a comment after gzip": GZIPPED + gzip.compress(PAGE) + b"<!-- cached -->",
    "one location twice": b"HTTP/1.1 302 Found\r\n" + b"Location: /page\r\n" * 2 + b"\r\n",
    "a location with backslashes": b"HTTP/1.1 302 Found\r\nLocation: \\a\\..\\page\r\n\r\n",
    "a refresh with a notice": HEAD + b"Refresh: 0; url=/page\r\n\r\n<p>Moved",
    "a refresh with no body": HEAD + b"Refresh: 0;URL='/page'\r\n\r\n",
    "a refresh with plain text": HEAD.replace(b"html", b"plain") + b"Refresh: 0; /page\r\n\r\nMoved",
}
LINKS = [
    "/a//b/", "a//b", "../../..//c", r"\shop\item", r"sub\item?a=\b", r"\\books.test\x",
    "//books.test:80/x/../y", "HTTP://Books.Test/X", "http:item", "?q=本", "/find?q=日本語&n=表#top",
    "/find?q=é", "?", ".//x",
]  # fmt: skip


@pytest.fixture(scope="module")
def tab():
    with open_chromium() as browser:
        yield browser.new_page()


@pytest.mark.parametrize("kind", ANSWERS)
def test_what_chromium_reads_is_read(site, policy, tab, kind):
    site.page("/page", PAGE)
    url = site.route("/", lambda handler: handler.wfile.write(ANSWERS[kind]))

    tab.goto(url, wait_until="commit")
    tab.get_by_text("Emma (1815)", exact=True).wait_for(timeout=20_000)

    assert fetch_url(url, policy).body == PAGE


def test_all_members_of_a_gzip_stream_are_read(site, policy):
    answer = GZIPPED + gzip.compress(PAGE[:5]) + gzip.compress(PAGE[5:]) + b"\n"

    assert fetch_url(site.route("/", lambda handler: handler.wfile.write(answer)), policy).body == PAGE


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b\r\n\r\n", "several addresses"),
        (HEAD + b"X: a\r\n" * 50_000 + b"\r\n" + PAGE, "not valid HTTP"),
        (b"HTTP/1.1 103 Early Hints\r\n\r\n" * 20_000, "not valid HTTP"),
        (HEAD + b"Content-Len", "cut before"),
        (HEAD + b"Refresh: 0; url=file:///page\r\n\r\n", "not a plain http"),
        (HEAD + b"Refresh: 600; url=/page\r\n\r\n", "is empty"),
    ],
    ids=["two locations", "endless headers", "endless hints", "half a head", "a file", "a late refresh"],
)
def test_leniency_has_its_limits(site, policy, answer, cause):
    with pytest.raises(SourceError, match=cause):
        fetch_url(site.route("/", lambda handler: handler.wfile.write(answer)), policy)


def test_a_list_that_refreshes_to_another_page_is_kept(site, policy):
    url = site.page("/", "<ul><li>Emma<li>Kim</ul>", headers={"Refresh": "5; url=/next"})

    assert fetch_url(url, policy).url == url


@pytest.mark.parametrize("encoding", ["shift_jis", "windows-1251"])
def test_links_lead_where_they_do_in_chromium(site, tab, encoding):
    body = "".join(f'<p><a href="{link}">Link</a>' for link in LINKS).encode(encoding, "xmlcharrefreplace")
    content_type = f"text/html; charset={encoding}"
    tab.goto(url := site.page("/list//new/page", body, content_type=content_type))

    page = parse(Snapshot(url, body, content_type, url))

    assert [link.addresses[0] for link in page.links] == tab.evaluate("[...document.links].map(a => a.href)")


@pytest.mark.parametrize(
    "image",
    [
        '<img data-lazy-src="/i?q=本">',
        '<img srcset="/s?q=本 1x, /i?q=本 2x">',
        '<img data-srcset="/i?q=本 2x, /本/s 1x">',
    ],
)
def test_each_address_of_an_image_has_its_query_in_the_pages_encoding(image):
    body = f"<p>Emma{image}".encode("shift_jis")

    page = parse(Snapshot("", body, "text/html; charset=shift_jis", "https://books.test/"))

    assert page.links[0].addresses[0] == "https://books.test/i?q=%96{"


def test_an_address_keeps_its_letters_where_escaping_them_changes_nothing():
    page = parse(Snapshot("", '<a href="/Café?q=é">Link</a>'.encode(), url="https://books.test/"))

    assert page.links[0].addresses == ("https://books.test/Café?q=é",)


@pytest.mark.parametrize(
    ("agent", "applies"),
    [
        ("Web", False),
        ("WebExtractor", False),
        ("Extract", False),
        ("webextract", True),
        ("WebExtract/0.1", True),
    ],
)
def test_a_group_of_robots_txt_applies_only_if_it_has_the_whole_name(site, policy, agent, applies):
    rules = f"User-agent: {agent}\nDisallow: /own\n\nUser-agent: * # all others\nDisallow: /all"
    site.page("/robots.txt", rules, content_type="text/plain")
    allowed, forbidden = ("/all", "/own") if applies else ("/own", "/all")

    assert fetch_url(site.page(allowed, PAGE), policy).body == PAGE
    with pytest.raises(SourceError, match="forbids"):
        fetch_url(site.page(forbidden, PAGE), policy)
