"""The browser's requests, answered through the fetcher's own connections or not at all."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

import urllib3

from extraction.errors import SourceError
from extraction.fetch import blocks
from extraction.fetch.addresses import is_permitted
from extraction.fetch.answers import Served, read_page, redirect_of, status_error
from extraction.fetch.connection import port_of, read_body, request
from extraction.fetch.deadline import Deadline
from extraction.fetch.errors import BlockedError, BusyError, ForbiddenByRobotsError, PauseError
from extraction.fetch.manners import Manners, retry_after
from extraction.fetch.pacing import host_of
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.rendering.outcomes import Call, Outcomes
from extraction.fetch.robots import Robots
from extraction.fetch.urls import normalize_url

# Chromium's names for what can build a list. "Other" holds a worker's script.
_DATA = ("XHR", "Fetch")
_METHODS = {
    "Document": ("GET",),
    "Script": ("GET",),
    "Stylesheet": ("GET",),
    "Other": ("GET", "OPTIONS"),
    "Preflight": ("OPTIONS",),
    **dict.fromkeys(_DATA, ("GET", "HEAD", "POST", "OPTIONS")),
}
# These describe one connection, or the bytes on it.
_HOP_HEADERS = {
    "connection",
    "content-encoding",
    "content-length",
    "host",
    "te",
    "transfer-encoding",
    "upgrade",
}
# No pop-up opens, and no form is submitted.
_SANDBOX = ("Content-Security-Policy", "sandbox allow-scripts allow-same-origin")
_MAX_POSTED_BYTES = 1_000_000
_MAX_WAIT = 5.0


@dataclass(frozen=True)
class Request:
    """What the browser asks for."""

    kind: str
    method: str
    url: str
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True)
class Response:
    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""


class Relay:
    """Serves one render, from several threads, and keeps its accounts."""

    def __init__(self, page: Served, policy: FetchPolicy, robots: Robots) -> None:
        self.failure: SourceError | None = None
        """Why the render must end: it is over a limit, blocked, or asked to pause."""
        self.outcomes = Outcomes()
        self._first_page: Served | None = page
        self._policy = replace(
            policy,
            loopback_port=port_of(page.snapshot.url),
            max_wait=min(policy.max_wait, _MAX_WAIT),
            retries=0,
        )
        self._deadline = Deadline(policy.render_deadline)
        self._lock = threading.Lock()
        self._requests = self._navigations = self._bytes = 0
        self._hosts_to_spare: set[str] = set()
        self._visited: set[str] = set()
        self._robots = robots.under(self._policy)
        self._enter(page)

    def renew(self, *, is_new_page: bool) -> None:
        """A further page gets the time and requests of the first, and adds a page's size to the bytes."""
        with self._lock:
            self._deadline = Deadline(self._policy.render_deadline)
            if is_new_page:
                self._requests = self._navigations = 0
                total = self._policy.max_total_bytes + self._policy.max_bytes
                self._policy = replace(self._policy, max_total_bytes=total)

    def answer(self, asked: Request) -> Response | None:
        """None for a request that is blocked or fails."""
        if asked.kind == "Document" and (page := self._first_page):
            self._first_page = None
            return _page_answer(page)
        if self.failure or not _is_wanted(asked):
            return None
        try:
            url = normalize_url(asked.url)
        except SourceError:
            return None
        waiting = self.outcomes.awaiting_data(
            Call(asked.method, url, asked.body), is_own=host_of(url) == self._host
        )
        try:
            with waiting if asked.kind in _DATA else nullcontext():
                return self._relay(url, asked)
        except SourceError as error:
            is_refusal = isinstance(error, BlockedError | BusyError | ForbiddenByRobotsError)
            if asked.kind == "Document" and is_refusal:
                self.failure = error
            else:
                self._note_failure(url, asked, error)
            return None

    def _relay(self, url: str, asked: Request) -> Response | None:
        policy, host, port = self._policy, host_of(url), port_of(url)
        # A script's POST must not speak to a mail server or the like.
        if host in self._hosts_to_spare or (port < 1024 and port not in (80, 443, policy.loopback_port)):
            return None
        self._spend(requests=1, navigations=asked.kind == "Document")
        deadline, manners = Deadline(self._deadline.remaining()), Manners(policy)
        interval = max(policy.host_interval, self._robots.check(url, deadline))
        if asked.kind == "Document" and host not in self._visited:
            manners.take_turn(url, interval, deadline)
            self._visited.add(host)
        headers = {
            name: value
            for name, value in asked.headers.items()
            if name.lower() not in _HOP_HEADERS and not name.lower().startswith("sec-ch-")
        }
        with request(url, policy, deadline, method=asked.method, headers=headers, body=asked.body) as reply:
            response = reply.response
            self._heed(url, asked, response)
            if target := redirect_of(url, response):
                # The browser asks for the next hop, which is then vetted like any request.
                fields = [field for field in _passed_on(response.headers) if field[0].lower() != "location"]
                return Response(response.status, [*fields, ("Location", target)])
            if asked.kind == "Document":
                page = read_page(url, url, reply, policy.max_bytes)
                self._enter(page)
                return _page_answer(page)
            return self._read(url, asked, response)

    def _read(self, url: str, asked: Request, response: urllib3.HTTPResponse) -> Response:
        body = read_body(response, self._policy.max_bytes + 1)
        self._spend(size=len(body))
        # The browser never sees a challenge, so it cannot pass one.
        blocks.check_headers(200, response.headers)
        try:
            blocks.check_headers(response.status, response.headers)
        except BlockedError as error:
            self._note_failure(url, asked, error)
        # Not a 404 or a 400, with which many lists end.
        if response.status == 401 or response.status >= 500:
            self._note_failure(url, asked, status_error(response))
        elif response.status < 400:
            is_data = asked.kind in _DATA and asked.method != "OPTIONS"
            self.outcomes.succeeded(Call(asked.method, url, asked.body), is_data=is_data)
        return Response(response.status, _passed_on(response.headers), body)

    def _note_failure(self, url: str, asked: Request, error: SourceError) -> None:
        is_own, is_data = asked.kind == "Document" or host_of(url) == self._host, asked.kind in _DATA
        if is_own or is_data or isinstance(error, PauseError):
            self.outcomes.failed(Call(asked.method, url, asked.body), error, is_own=is_own, is_data=is_data)

    def _enter(self, page: Served) -> None:
        self._host = host_of(page.snapshot.url)
        self._visited.add(self._host)
        self._spend(size=len(page.snapshot.body))
        # The operator opened those ranges to the user's addresses, not to a stranger's scripts.
        if is_permitted(page.address):
            self._policy = replace(self._policy, allowed_networks=())
            self._robots = self._robots.under(self._policy)

    def _heed(self, url: str, asked: Request, response: urllib3.HTTPResponse) -> None:
        """Leave alone a host that asks for a pause. If it is the page's own, the list may be cut short."""
        host, status, pause = host_of(url), response.status, retry_after(response.headers)
        if status == 429 or (status == 503 and pause):
            self._hosts_to_spare.add(host)
            self._policy.pacer.hold(host, max(pause, self._policy.backoff))
            error = PauseError(
                f"The site answered {status} to the page's scripts, asking for a pause. Try again later.",
                status,
                pause,
            )
            self._note_failure(url, asked, error)
            if host == self._host:
                self.failure = error

    def _spend(self, requests: int = 0, navigations: int = 0, size: int = 0) -> None:
        policy = self._policy
        with self._lock:
            self._requests += requests
            self._navigations += navigations
            self._bytes += size
            if self._requests > policy.max_requests:
                excess = f"makes over {policy.max_requests} requests"
            elif self._navigations > policy.max_redirects:
                excess = f"redirects over {policy.max_redirects} times"
            elif size > policy.max_bytes:
                excess = f"loads a file of over {policy.max_bytes / 1e6:g} MB"
            elif self._bytes > policy.max_total_bytes:
                excess = f"loads over {policy.max_total_bytes / 1e6:g} MB in all"
            else:
                return
        self.failure = SourceError(f"The page {excess}. Copy the list from your browser and paste it.")
        raise self.failure


def _is_wanted(asked: Request) -> bool:
    names = {name.lower() for name in asked.headers}
    return (
        asked.method in _METHODS.get(asked.kind, ())
        and len(asked.body) <= _MAX_POSTED_BYTES
        and not names & {"service-worker", "sec-purpose", "purpose"}
        and urlsplit(asked.url).path != "/favicon.ico"
    )


def _page_answer(page: Served) -> Response:
    dropped = ("content-type", "content-disposition")
    fields = [field for field in _passed_on(page.headers) if field[0].lower() not in dropped]
    return Response(
        200, [*fields, ("Content-Type", page.snapshot.content_type), _SANDBOX], page.snapshot.body
    )


def _passed_on(headers: urllib3.HTTPHeaderDict) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.iteritems() if name.lower() not in _HOP_HEADERS]
