import gzip
import random
import socket
import zlib
from dataclasses import replace

import pytest

from extraction.errors import SourceError
from extraction.types import Snapshot
from tests.support.fetching import fetch_url

PAGE = b"<ul><li>Emma</li></ul>"


def test_a_page_is_kept_as_it_was_served(site, policy):
    url = site.page("/books?sort=a", b"<p>caf\xe9", content_type='Text/HTML; Charset="ISO-8859-1"')
    assert fetch_url(url + "#top", policy) == Snapshot(
        url + "#top", b"<p>caf\xe9", "text/html; charset=iso-8859-1", url
    )


def test_the_request_names_the_program_and_the_host(site, policy):
    site.page("/", PAGE)
    fetch_url(site.url("", "books.test"), policy)
    headers = site.requests[-1].headers
    assert headers["User-Agent"].startswith("WebExtract/")
    assert headers.get_all("Host") == [f"books.test:{site.port}"]


def test_hosts_and_paths_in_any_script_are_encoded(site, policy):
    site.page("/%E6%9C%AC%20a?q=%C3%A9", PAGE)
    assert fetch_url(site.url("/本 a?q=é", "Bücher.test"), policy).body == PAGE
    assert site.requests[-1].headers["Host"] == f"xn--bcher-kva.test:{site.port}"


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_redirects_are_followed_across_sites(site, other_site, policy, status):
    final = other_site.page("/a/c", PAGE)
    url = site.redirect("/", other_site.redirect("/a/b", "c", status), status)
    snapshot = fetch_url(url, policy)
    assert (snapshot.name, snapshot.url, snapshot.body) == (url, final, PAGE)


def test_a_redirect_in_raw_utf8_is_followed(site, policy):
    site.page("/caf%C3%A9", PAGE)
    location = site.url("/café", "bücher.test").encode().decode("latin-1")
    snapshot = fetch_url(site.redirect("/", location), policy)
    assert snapshot.url == site.url("/caf%C3%A9", "xn--bcher-kva.test")


def test_a_redirect_loop_is_named(site, policy):
    with pytest.raises(SourceError, match="redirects in a loop"):
        fetch_url(site.redirect("/a", site.redirect("/b", "/a")), policy)


def test_redirects_are_capped(site, policy):
    url = site.redirect("/a", site.redirect("/b", site.page("/c", PAGE)))
    assert fetch_url(url, replace(policy, max_redirects=2)).body == PAGE
    with pytest.raises(SourceError, match="redirects over 1 times"):
        fetch_url(url, replace(policy, max_redirects=1))


def test_a_redirect_cannot_leave_the_web(site, policy, tmp_path):
    (tmp_path / "private.html").write_bytes(PAGE)
    with pytest.raises(SourceError, match="not a plain http or https address"):
        fetch_url(site.redirect("/", (tmp_path / "private.html").as_uri()), policy)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ftp://books.test:{port}/", "start with http"),
        ("books.test:{port}/list", "start with http"),
        ("http://", "not a valid URL"),
        ("http://bo oks.test:{port}/", "not a valid URL"),
        ("http://books.test:99999/", "not a valid URL"),
        ("http://[::1:{port}/", "not a valid URL"),
        ("http://me:secret@books.test:{port}/", "user name or password"),
        ("http://books.test:{port}/" + "a" * 8000, "over 8,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_url_is_refused_before_any_request(site, policy, url, cause):
    with pytest.raises(SourceError, match=cause):
        fetch_url(url.format(port=site.port), policy)
    assert site.requests == []


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (403, "403 Forbidden.*saved copy"),
        (404, "404 Not Found. Check the address"),
        (429, "blocks this program.*429 Too Many Requests"),
        (503, "503 Service Unavailable. Try again later"),
        (206, "206 Partial Content"),
        (302, "302 Found"),
    ],
)
def test_a_status_without_a_page_is_named_with_a_way_on(site, policy, status, message):
    with pytest.raises(SourceError, match=message):
        fetch_url(site.page("/", PAGE, status=status), policy)


def test_an_unknown_name_is_reported(site, policy):
    def resolver(host):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    with pytest.raises(SourceError, match=r"The name books\.test was not found"):
        fetch_url(site.url("/", "books.test"), replace(policy, resolver=resolver))


def test_a_closed_port_is_reported(policy):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match="Could not connect"):
            fetch_url(f"http://127.0.0.1:{reserved.getsockname()[1]}/", policy)


@pytest.mark.parametrize(
    ("declared", "body", "kept"),
    [
        ("application/xhtml+xml", PAGE, "application/xhtml+xml"),
        ("text/plain", PAGE, "text/plain"),
        ("text/csv; charset=utf-8", b"a,b", "text/plain; charset=utf-8"),
        ("text/html; charset=", PAGE, "text/html"),
        ("text/html; charset=utf-16le", "<p>Emma".encode("utf-16le"), "text/html; charset=utf-16le"),
        (None, PAGE, "text/html"),
        ("application/octet-stream", b"Emma, 1815", "text/plain"),
    ],
)
def test_a_snapshot_is_html_or_plain_text(site, policy, declared, body, kept):
    assert fetch_url(site.page("/", body, content_type=declared), policy).content_type == kept


@pytest.mark.parametrize(
    ("declared", "body", "cause"),
    [
        ("image/png", b"x", "'image/png', not HTML, text"),
        ("text/html", random.Random(1).randbytes(2000), "binary data, not HTML, text"),
        ("text/html", b" \n", "empty"),
    ],
    ids=["picture", "binary", "empty"],
)
def test_other_content_is_refused(site, policy, declared, body, cause):
    with pytest.raises(SourceError, match=cause):
        fetch_url(site.page("/", body, content_type=declared), policy)


@pytest.mark.parametrize(
    ("coding", "compress"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("identity", bytes)]
)
def test_compressed_pages_are_inflated(site, policy, coding, compress):
    url = site.page("/", compress(PAGE), headers={"Content-Encoding": coding})
    assert fetch_url(url, policy).body == PAGE


HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n"
GZIPPED = HEAD + b"Content-Encoding: gzip\r\n\r\n"
BROKEN_ANSWERS = {
    "nothing": (b"", "cut before the whole page"),
    "short of its length": (HEAD + b"Content-Length: 99\r\n\r\n" + PAGE, "cut before the whole page"),
    "no last chunk": (CHUNKED, "cut before the whole page"),
    "half a gzip stream": (GZIPPED + gzip.compress(PAGE)[:-12], "cut before the whole page"),
    "not gzip": (GZIPPED + PAGE, "compressed answer is damaged"),
    "not HTTP": (b"220 mail server ready\r\n", "not valid HTTP"),
    "two lengths": (HEAD + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", "not valid HTTP"),
    "unasked compression": (HEAD + b"Content-Encoding: compress\r\n\r\nab", "compress compression"),
}


@pytest.mark.parametrize("answer", [HEAD + b"\r\n<p>Emma", CHUNKED + b"4\r\nEmma\r\n0\r\n\r\n"])
def test_a_body_of_unstated_length_is_read_to_its_end(site, policy, answer):
    assert fetch_url(site.route("/", lambda handler: handler.wfile.write(answer)), policy).body == b"<p>Emma"


@pytest.mark.parametrize("kind", BROKEN_ANSWERS)
def test_a_broken_answer_is_never_taken_for_a_page(site, policy, kind):
    answer, cause = BROKEN_ANSWERS[kind]
    with pytest.raises(SourceError, match=cause):
        fetch_url(site.route("/", lambda handler: handler.wfile.write(answer)), policy)
