from dataclasses import replace

import pytest

from extraction.errors import SourceError
from extraction.fetch import Fetcher

DATE = "Sun, 06 Nov 1994 08:49:37 GMT"
FIRST = {"body": "<p>Emma", "headers": {"ETag": 'W/"1"', "Last-Modified": DATE}}


def conditions(request):
    return [value for name, value in request.headers.items() if name.startswith("If-")]


def test_an_unchanged_page_is_the_previous_snapshot(site, policy):
    fetcher, url = Fetcher(policy), site.redirect("/", site.sequence("/books", FIRST, {"status": 304}))
    previous = fetcher.fetch(url)
    assert fetcher.fetch(url, previous) is previous
    assert [conditions(request) for request in site.requests[-2:]] == [[], ['W/"1"', DATE]]


def test_a_changed_page_brings_its_own_validators(site, policy):
    fetcher, url = Fetcher(policy), site.sequence("/", FIRST, {"body": "<p>Kim", "headers": {"ETag": '"2"'}})
    snapshot = fetcher.fetch(url, fetcher.fetch(url))
    assert (snapshot.body, snapshot.etag, snapshot.last_modified) == (b"<p>Kim", '"2"', "")


@pytest.mark.parametrize(
    "change",
    [{"url": "http://books.test/"}, {"is_rendered": True}, {"etag": "1\r\nIf-X: 1", "last_modified": "é"}],
    ids=["another address", "rendered", "unsafe"],
)
def test_validators_that_do_not_apply_are_not_sent_and_a_304_is_then_no_page(site, policy, change):
    fetcher, url = Fetcher(policy), site.sequence("/", FIRST, {"status": 304})
    with pytest.raises(SourceError, match="304 Not Modified"):
        fetcher.fetch(url, replace(fetcher.fetch(url), **change))
    assert conditions(site.requests[-1]) == []


@pytest.mark.parametrize("etag", ["x" * 501, "é"], ids=["long", "not ASCII"])
def test_an_unusable_validator_is_not_kept(site, policy, etag):
    assert Fetcher(policy).fetch(site.page("/", "<p>Emma", headers={"ETag": etag})).etag == ""
