import gzip
import tracemalloc
import zlib
from dataclasses import replace

import pytest

from extraction.errors import SourceError
from tests.support.fetching import fetch_url

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def repeating(site, start, piece, pause):
    """A route that sends `piece` 500 times: far past the limit under test, yet not without end."""

    def answer(handler):
        handler.wfile.write(start)
        for _ in range(500):
            if site.closing.wait(pause):
                return
            handler.wfile.write(piece)

    return answer


def test_the_size_cap_is_exact(site, policy):
    url = site.page("/", "x" * 1000, headers={"Content-Length": None})
    assert len(fetch_url(url, replace(policy, max_bytes=1000)).body) == 1000
    with pytest.raises(SourceError, match="too large"):
        fetch_url(url, replace(policy, max_bytes=999))


def test_a_declared_size_is_refused_without_reading_the_body(site, policy):
    with pytest.raises(SourceError, match="too large: the limit is 10 MB"):
        fetch_url(site.page("/", headers={"Content-Length": 10**9}), policy)


@pytest.mark.parametrize("coding", ["identity", "gzip", "deflate"])
def test_a_huge_body_is_refused_without_being_held(site, policy, coding):
    if coding == "identity":
        url = site.route("/", repeating(site, HEAD + b"\r\n", b"x" * 60_000, 0))
    else:
        compress = gzip.compress if coding == "gzip" else zlib.compress
        url = site.page("/", compress(b"x" * 30_000_000), headers={"Content-Encoding": coding})
    tracemalloc.start()
    try:
        with pytest.raises(SourceError, match="too large"):
            fetch_url(url, replace(policy, max_bytes=100_000))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10_000_000


DRIPS = {
    "silence": (b"", b""),
    "headers": (HEAD + b"X-Slow: ", b"x"),
    "body": (HEAD + b"Content-Length: 500\r\n\r\n", b"x"),
    "body of unstated length": (HEAD + b"\r\n", b"x"),
    "chunks": (HEAD + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\nx\r\n"),
}


@pytest.mark.parametrize("drip", DRIPS)
def test_the_deadline_ends_a_dripping_answer(site, policy, drip):
    finished = []
    answer = repeating(site, *DRIPS[drip], pause=0.02)
    url = site.route("/", lambda handler: finished.append(answer(handler)))
    with pytest.raises(SourceError, match=r"timed out after 0\.3 seconds"):
        fetch_url(url, replace(policy, deadline=0.3))
    assert not finished


def test_the_deadline_covers_the_name_lookup(site, policy):
    def resolver(host):
        site.closing.wait(10)
        raise OSError

    with pytest.raises(SourceError, match="timed out"):
        fetch_url(site.url("/", "books.test"), replace(policy, deadline=0.1, resolver=resolver))


def test_the_deadline_is_shared_by_all_hops(site, policy):
    def slow_redirect(handler):
        site.closing.wait(0.1)
        handler.wfile.write(f"HTTP/1.1 302 Found\r\nLocation: {handler.path}x\r\n\r\n".encode())

    for hop in range(8):
        site.route("/" + "x" * hop, slow_redirect)
    with pytest.raises(SourceError, match="timed out"):
        fetch_url(site.url("/"), replace(policy, deadline=0.35))
