"""One request, on a connection to a vetted address."""

import functools
import http.client
import socket
import ssl
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import urllib3
from urllib3.connection import HTTPConnection

from extraction.errors import SourceError
from extraction.fetch.addresses import is_permitted, is_this_machine
from extraction.fetch.background import in_background
from extraction.fetch.deadline import Deadline
from extraction.fetch.errors import TransientError
from extraction.fetch.heads import BrowserResponse
from extraction.fetch.policy import USER_AGENT, FetchPolicy

_ACCEPT = "text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.1"
_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept-Encoding": "gzip",
    "Connection": "close",
}
# Short, so that a dead address leaves time for the host's others.
_SECONDS_PER_SPARE_ADDRESS = 4.0
_GZIP, _GZIP_START = zlib.MAX_WBITS + 16, b"\x1f\x8b"
_READ_BYTES = 65_536

_system_tls = functools.cache(ssl.create_default_context)


class Reply(NamedTuple):
    response: urllib3.HTTPResponse
    address: str
    """The IP address that answered."""


@contextmanager
def request(
    url: str,
    policy: FetchPolicy,
    deadline: Deadline,
    *,
    method: str = "GET",
    headers: Mapping[str, str] | None = None,
    body: bytes = b"",
) -> Iterator[Reply]:
    """Ask for a normalized URL and yield the answer, its body unread. Every failure is a SourceError."""
    parts = urlsplit(url)
    host, secure = parts.hostname or "", parts.scheme == "https"
    port = port_of(url)
    fields = urllib3.HTTPHeaderDict({"Host": parts.netloc, "Accept": _ACCEPT})
    for name, value in {**(headers or {}), **_HEADERS}.items():
        fields[name] = value
    with ExitStack() as stack:
        channel = stack.enter_context(_connect(host, port, policy, deadline))
        stack.enter_context(deadline.watching(channel))
        stack.enter_context(_plain_errors(host))
        channel.settimeout(None)
        address = channel.getpeername()[0]
        if secure:
            tls = policy.tls or _system_tls()
            channel = stack.enter_context(tls.wrap_socket(channel, server_hostname=host.rstrip(".")))
        connection = stack.enter_context(closing(HTTPConnection(host, port, timeout=None)))
        # Left to connect by itself, it would look the name up again and might get another answer.
        connection.sock, connection.auto_open = channel, False
        connection.response_class = BrowserResponse
        connection.request(
            method,
            f"{parts.path}?{parts.query}" if parts.query else parts.path,
            body=body or None,
            headers=fields,
            preload_content=False,
            decode_content=False,
        )
        yield Reply(stack.enter_context(connection.getresponse()), address)


def port_of(url: str) -> int:
    parts = urlsplit(url)
    return parts.port or (443 if parts.scheme == "https" else 80)


def read_body(response: urllib3.HTTPResponse, at_most: int) -> bytes:
    """The start of the body, decompressed. No more than that is ever inflated."""
    coding = response.headers.get("Content-Encoding", "").strip().lower()
    if coding in ("br", "zstd", "compress") and coding not in response.CONTENT_DECODERS:
        raise SourceError(f"The site answers in {coding} compression, unasked. Use a saved copy.")
    if coding in ("gzip", "x-gzip"):
        return _gunzipped(response, at_most)
    body = bytearray()
    # urllib3 compares the length with Content-Length only on a read that comes back empty.
    while len(body) < at_most and (chunk := response.read(at_most - len(body), decode_content=True)):
        body += chunk
    return bytes(body)


def _gunzipped(response: urllib3.HTTPResponse, at_most: int) -> bytes:
    """urllib3's decoder misses that a stream stops early, and gzip's refuses any bytes after its end."""
    body, inflater, pending = bytearray(), zlib.decompressobj(_GZIP), response.read(_READ_BYTES)
    while pending and len(body) < at_most:
        body += inflater.decompress(pending, at_most - len(body))
        if inflater.eof:
            pending = inflater.unused_data + response.read(len(_GZIP_START))
            if not pending.startswith(_GZIP_START):
                break
            inflater = zlib.decompressobj(_GZIP)
        elif len(body) < at_most and not (pending := response.read(_READ_BYTES)):
            raise EOFError
    return bytes(body)


def _connect(host: str, port: int, policy: FetchPolicy, deadline: Deadline) -> socket.socket:
    answers = _resolve(host, policy, deadline)
    addresses = [address for address in answers if is_permitted(address, policy.allowed_networks)]
    if not addresses:
        subject = host if host == answers[0] else f"{host} ({answers[0]})"
        raise SourceError(
            f"{subject} is not a public address. To allow it, add its range to WEBEXTRACT_ALLOWED_NETWORKS."
        )
    if policy.loopback_port not in (None, port) and any(map(is_this_machine, addresses)):
        raise SourceError(f"A page's scripts may not reach port {port} of this machine.")
    for address in addresses:
        seconds = deadline.remaining()
        if address != addresses[-1]:
            seconds = min(seconds, _SECONDS_PER_SPARE_ADDRESS)
        try:
            return socket.create_connection((address, port), seconds)
        except OSError as error:
            failure = error
    if isinstance(failure, TimeoutError):
        raise deadline.error()
    raise SourceError(
        f"Could not connect to {host} on port {port} ({failure.strerror}). Check the address, or try later."
    )


def _resolve(host: str, policy: FetchPolicy, deadline: Deadline) -> list[str]:
    try:
        return [str(ip_address(host))]
    except ValueError:
        pass
    try:
        # The system's resolver takes no time-out.
        answers = in_background(lambda: policy.resolver(host)).result(deadline.remaining())
    except TimeoutError:
        raise deadline.error() from None
    except (OSError, UnicodeError):
        answers = []
    if not answers:
        raise SourceError(f"The name {host} was not found. Check its spelling and the internet connection.")
    return list(dict.fromkeys(answers))


@contextmanager
def _plain_errors(host: str) -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        cause = error.verify_message.rstrip(".")
        raise SourceError(f"The certificate of {host} is not trusted ({cause}). Use a saved copy.") from error
    except (ssl.SSLError, UnicodeError) as error:
        raise SourceError(
            f"No secure connection could be made to {host}. Check that the site serves https."
        ) from error
    except (zlib.error, urllib3.exceptions.DecodeError) as error:
        raise SourceError("The site's compressed answer is damaged. Use a saved copy.") from error
    except (OSError, EOFError, urllib3.exceptions.ProtocolError, urllib3.exceptions.SSLError) as error:
        raise TransientError("The connection was cut before the whole page arrived. Try again.") from error
    except (http.client.HTTPException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise SourceError(f"The answer from {host} is not valid HTTP. Check the address.") from error
