import pytest

from extraction.errors import SourceError
from tests.support.fetching import fetch_url

PAGE = b"<p>Emma"
CLOSED = "User-agent: *\nDisallow: /\n"


@pytest.mark.parametrize(
    "rules",
    [
        CLOSED,
        "\ufeff" + CLOSED,
        "User-agent: *\nAllow: /\n\nUser-agent: webextract\nDisallow: /books\n",
        "User-agent: *\nDisallow: /*?sort=\n",
        CLOSED + "# padding\n" * 60_000,
    ],
    ids=["all", "byte-order mark", "by name", "by query", "huge file"],
)
def test_a_forbidden_page_is_never_requested(site, policy, rules):
    site.page("/robots.txt", rules, content_type="text/plain")
    with pytest.raises(SourceError, match=r"robots\.txt of 127\.0\.0\.1 forbids"):
        fetch_url(site.page("/books?sort=a", PAGE), policy)
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize(
    "rules", ["", "<html>Welcome</html>", CLOSED + "Allow: /books\n", "User-agent: other\nDisallow: /\n"]
)
def test_rules_about_other_pages_or_robots_do_not_apply(site, policy, rules):
    site.page("/robots.txt", rules)
    assert fetch_url(site.page("/books", PAGE), policy).body == PAGE


@pytest.mark.parametrize("status", [401, 403, 404])
def test_an_unavailable_file_allows_everything(site, policy, status):
    site.page("/robots.txt", CLOSED, status=status)
    assert fetch_url(site.page("/", PAGE), policy).body == PAGE


@pytest.mark.parametrize("status", [500, 503])
def test_a_failing_site_allows_nothing(site, policy, status):
    site.page("/robots.txt", status=status)
    with pytest.raises(SourceError, match=rf"{status} for its robots\.txt"):
        fetch_url(site.page("/", PAGE), policy)
    assert site.paths == ["/robots.txt"] * 3


def test_rules_behind_a_redirect_apply(site, other_site, policy):
    site.redirect("/robots.txt", other_site.page("/rules", CLOSED))
    with pytest.raises(SourceError, match="forbids"):
        fetch_url(site.page("/", PAGE), policy)


def test_a_file_that_redirects_without_end_is_unavailable(site, policy):
    site.redirect("/robots.txt", "/robots.txt")
    assert fetch_url(site.page("/", PAGE), policy).body == PAGE


def test_every_hop_obeys_its_own_site(site, other_site, policy):
    other_site.page("/robots.txt", CLOSED)
    with pytest.raises(SourceError, match="forbids"):
        fetch_url(site.redirect("/a", site.redirect("/b", other_site.page("/", PAGE))), policy)
    assert site.paths == ["/robots.txt", "/a", "/b"]
    assert other_site.paths == ["/robots.txt"]
