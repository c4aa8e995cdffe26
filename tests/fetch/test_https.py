import socket
import ssl
from dataclasses import replace

import pytest

from extraction.errors import SourceError
from tests.support.certificates import Authority
from tests.support.fetching import fetch_url
from tests.support.site import Site


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def names_asked_for():
    return []


@pytest.fixture
def secure_site(authority, names_asked_for):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*authority.sign("books.test"))
    context.sni_callback = lambda connection, name, context: names_asked_for.append(name)
    with Site(tls=context) as site:
        site.page("/", "<p>Emma")
        yield site


@pytest.fixture
def trusting(policy, authority):
    return replace(policy, tls=ssl.create_default_context(cafile=authority.root.chain))


def test_the_handshake_uses_the_name_and_not_the_vetted_address(secure_site, trusting, names_asked_for):
    assert fetch_url(secure_site.url("/", "books.test"), trusting).body == b"<p>Emma"
    assert set(names_asked_for) == {"books.test"}


def test_a_certificate_from_an_unknown_authority_is_refused(secure_site, policy):
    with pytest.raises(
        SourceError, match=r"certificate of books\.test is not trusted \(unable to get local issuer"
    ):
        fetch_url(secure_site.url("/", "books.test"), policy)
    assert secure_site.requests == []


def test_a_certificate_for_another_name_is_refused(secure_site, trusting):
    with pytest.raises(SourceError, match=r"not trusted \(Hostname mismatch"):
        fetch_url(secure_site.url("/", "films.test"), trusting)


def test_a_site_without_tls_is_reported(site, trusting):
    with pytest.raises(SourceError, match="No secure connection"):
        fetch_url(f"https://books.test:{site.port}/", trusting)


def test_the_deadline_covers_the_handshake(trusting):
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(SourceError, match="timed out"):
        fetch_url(f"https://books.test:{silent.getsockname()[1]}/", replace(trusting, deadline=0.2))


def test_the_deadline_covers_an_encrypted_answer(secure_site, trusting):
    secure_site.route("/", lambda handler: secure_site.closing.wait(10))
    with pytest.raises(SourceError, match="timed out"):
        fetch_url(secure_site.url("/", "books.test"), replace(trusting, deadline=0.3))


def test_the_systems_authorities_are_trusted(secure_site, policy, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.root.chain))
    monkeypatch.setattr("extraction.fetch.connection._system_tls", ssl.create_default_context)

    assert fetch_url(secure_site.url("/", "books.test"), policy).body == b"<p>Emma"


def test_a_redirect_to_tls_is_followed_and_checked(site, secure_site, trusting):
    assert fetch_url(site.redirect("/", secure_site.url("/", "books.test")), trusting).body == b"<p>Emma"
    with pytest.raises(SourceError, match="not trusted"):
        fetch_url(site.redirect("/", secure_site.url("/", "films.test")), trusting)
