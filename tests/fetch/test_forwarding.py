"""Pages that redirect by a meta element."""

from dataclasses import replace

import pytest

from extraction.errors import SourceError
from tests.support.fetching import fetch_url

MENU = f"<nav><ul>{'<li><a href=/>Home</a>' * 20}</ul></nav>"


def meta(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


@pytest.mark.parametrize(
    "page",
    [
        meta("0;url=/new/é"),
        meta("5; URL='new/é'") + MENU + "<p>We have moved.",
        '<base href="/new/">' + meta("0.5, é#top"),
    ],
)
def test_a_page_without_a_list_is_followed(site, policy, page):
    final, url = site.page("/new/%C3%A9", "<li>Emma"), site.page("/old", page)
    snapshot = fetch_url(url, policy)
    assert (snapshot.name, snapshot.url) == (url, final)


@pytest.mark.parametrize(
    "page",
    [
        meta("600;url=/new"),
        meta("5"),
        meta("0;url=/old#top"),
        meta("0;url=/new") + "<ul><li>Emma<li>Kim</ul>",
        meta("0;url=/new") + "<p>Emma" * 10,
        f"<head><noscript>{meta('0;url=/new')}</noscript></head>",
        f"<!-- {meta('0;url=/new')} -->",
    ],
)
def test_what_is_not_followed(site, policy, page):
    url = site.page("/old", page)
    assert fetch_url(url, policy).url == url


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("/secret", r"robots\.txt"),
        ("http://127.0.0.2:{port}/", "not a public address"),
        ("mailto:emma@books.test", "not a plain http"),
        ("/back", "in a loop"),
        ("/far", "over 2 times"),
    ],
)
def test_the_rules_of_a_redirect_hold(site, policy, target, cause):
    site.page("/robots.txt", "User-agent: *\nDisallow: /secret\n")
    for path, onward in {"/back": "/old", "/far": "/farther", "/farther": "/farthest"}.items():
        site.page(path, meta(f"0;url={onward}"))
    url = site.page("/old", meta(f"0;url={target.format(port=site.port)}"))
    with pytest.raises(SourceError, match=cause):
        fetch_url(url, replace(policy, max_redirects=2))
    assert not {"/secret", "/farthest"} & set(site.paths)
