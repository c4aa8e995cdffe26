"""Other addresses than loopback are only classified here, never fetched."""

from dataclasses import replace
from ipaddress import ip_network

import pytest

from extraction.errors import InputError, SourceError
from extraction.fetch import parse_networks
from extraction.fetch.addresses import is_permitted
from tests.support.fetching import fetch_url

NOT_PUBLIC = [
    *("0.0.0.0", "127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
    *("192.0.0.100", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "2001:db8::1", "2001::1"),
    *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::"),
]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_special_addresses_are_not_permitted(address):
    assert not is_permitted(address)


@pytest.mark.parametrize("address", ["11.1.2.3", "2600::1", "::ffff:11.1.2.3", "64:ff9b::11.1.2.3"])
def test_public_addresses_are_permitted(address):
    assert is_permitted(address)


def test_an_allowed_range_opens_only_itself():
    allowed = parse_networks("10.1.0.0/16 fd00::/8")
    assert all(is_permitted(address, allowed) for address in ["10.1.2.3", "::ffff:10.1.2.3", "fd00::1"])
    assert not any(is_permitted(address, allowed) for address in ["10.2.0.1", "127.0.0.1", "::1"])


def test_networks_are_separated_by_commas_or_spaces():
    assert parse_networks(" 10.1.2.3/8,::1\n") == (ip_network("10.0.0.0/8"), ip_network("::1/128"))
    assert parse_networks("") == ()


@pytest.mark.parametrize("word", ["localhost", "10.0.0.0/33"])
def test_a_bad_network_is_named(word):
    with pytest.raises(InputError, match=f"“{word}” is not a network"):
        parse_networks(f"::1, {word}")


@pytest.mark.parametrize("host", ["127.0.0.1", "books.test", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelled(site, policy, host):
    site.page("/", "<p>private")
    with pytest.raises(SourceError, match=r"not a public address.*WEBEXTRACT_ALLOWED_NETWORKS"):
        fetch_url(site.url("/", host), replace(policy, allowed_networks=()))
    assert site.requests == []


def answering(*answers):
    """A resolver that gives each answer once, then keeps to the last."""
    remaining = list(answers)
    return lambda host: remaining.pop(0) if len(remaining) > 1 else remaining[0]


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_redirect_to_a_refused_address_is_not_followed(site, policy, path):
    site.redirect(path, site.url("/private", "127.0.0.2"))
    with pytest.raises(SourceError, match=r"127\.0\.0\.2 is not a public address"):
        fetch_url(site.url("/"), policy)


def test_a_name_whose_answer_changes_is_vetted_again(site, policy):
    site.page("/", "<p>private")
    rebinding = replace(policy, resolver=answering(["127.0.0.1"], ["127.0.0.2"]))
    with pytest.raises(SourceError, match=r"books\.test \(127\.0\.0\.2\) is not a public address"):
        fetch_url(site.url("/", "books.test"), rebinding)
    assert site.paths == ["/robots.txt"]


def test_a_refused_answer_is_no_fallback_for_a_dead_permitted_one(site, policy):
    site.page("/", "<p>private")
    mixed = replace(
        policy, allowed_networks=parse_networks("::1"), resolver=answering(["::1", "127.0.0.1"]), deadline=2
    )
    with pytest.raises(SourceError, match="Could not connect"):
        fetch_url(site.url("/", "books.test"), mixed)
    assert site.requests == []


def test_a_dead_address_gives_way_to_the_next(site, policy):
    site.page("/", "<p>Emma")
    both = replace(
        policy, allowed_networks=parse_networks("::1 127.0.0.1"), resolver=answering(["::1", "127.0.0.1"])
    )
    assert fetch_url(site.url("/", "books.test"), both).body == b"<p>Emma"


def test_proxies_in_the_environment_are_ignored(site, other_site, policy, monkeypatch):
    for variable in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(variable, other_site.url())
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    assert fetch_url(site.page("/", "<p>Emma"), policy).body == b"<p>Emma"
    assert other_site.requests == []
