"""One visit to a page: load it, wait until it is quiet, scroll, and read it."""

import asyncio
import time
from importlib.resources import files
from typing import Any
from urllib.parse import urldefrag

from playwright.async_api import CDPSession, Error

from extraction.fetch import blocks
from extraction.fetch.answers import Served
from extraction.fetch.background import in_background
from extraction.fetch.content import HTML, check_size
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.rendering.launch import offline_chromium, open_tab
from extraction.fetch.rendering.relay import Relay
from extraction.fetch.rendering.traffic import Traffic
from extraction.fetch.robots import Robots
from extraction.fetch.urls import normalize_url
from extraction.types import Snapshot, SourceError

MAX_SCROLLS = 10
_QUIET_SECONDS = 0.5
# A page that shows next to nothing is more likely waiting on a timer.
_QUIET_SECONDS_WHEN_BARE = 2.0
_BARE_ELEMENTS = 5
# A clock or a ticker never stops changing.
_RESTLESS_SECONDS = 3.0
_POLL_SECONDS = 0.1
# The share of the time limit for waiting; the rest is for reading the page.
_WAITING_SHARE = 2 / 3
_SCRIPT = files(__package__).joinpath("page.js").read_text("utf-8")
_ADVICE = "Copy the list from your browser and paste it."


def render(page: Served, policy: FetchPolicy, robots: Robots, previous: Snapshot | None) -> Snapshot:
    """What the scripts of a served page make of it. Raises PauseError where a later try may do."""
    # On a thread of its own, so that the caller's neither needs nor gets an event loop.
    url, html, relay = in_background(lambda: asyncio.run(_visit(page, policy, robots))).result()
    body, content_type = html.encode(), f"{HTML}; charset=utf-8"
    check_size(len(body), policy.max_bytes)
    blocks.check_body(body, content_type)
    body = relay.outcomes.judge(page.snapshot.body, body, previous).as_comment() + body
    name, fetched_at = page.snapshot.name, page.snapshot.fetched_at
    return Snapshot(name, body, content_type, normalize_url(url), is_rendered=True, fetched_at=fetched_at)


async def _visit(page: Served, policy: FetchPolicy, robots: Robots) -> tuple[str, str, Relay]:
    # Many script-built sites choose what to show by the fragment.
    fragment = urldefrag(page.snapshot.name.strip()).fragment
    url = f"{page.snapshot.url}#{fragment}" if fragment else page.snapshot.url
    async with offline_chromium() as browser:
        relay = Relay(page, policy, robots)
        try:
            async with asyncio.timeout(policy.render_deadline):
                tab = await open_tab(browser)
                session = await tab.context.new_cdp_session(tab)
                frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
                traffic = Traffic(await browser.new_browser_cdp_session(), frame, relay)
                await traffic.intercept()
                visit = _Visit(session, frame, traffic, relay, policy.render_deadline * _WAITING_SHARE)
                await tab.goto(url, wait_until="commit", timeout=0)
                url, html = await visit.read(policy.max_bytes)
        except TimeoutError:
            raise relay.failure or SourceError(
                f"The page's scripts did not finish in {policy.render_deadline:g} seconds. {_ADVICE}"
            ) from None
        except Error as error:
            raise relay.failure or SourceError(f"The browser failed on this page. {_ADVICE}") from error
    if relay.failure:
        raise relay.failure
    return url, html, relay


class _Visit:
    def __init__(self, tab: CDPSession, frame: str, traffic: Traffic, relay: Relay, patience: float) -> None:
        self._tab = tab
        self._frame = frame
        self._traffic = traffic
        self._relay = relay
        self._end_of_waiting = time.monotonic() + patience

    async def read(self, limit: int) -> tuple[str, str]:
        """The page's address and HTML, once it has stopped growing."""
        content = await self._settle()
        self._relay.outcomes.is_scrolling = True
        for _ in range(MAX_SCROLLS):
            if time.monotonic() > self._end_of_waiting or not await self._call("scroll()"):
                break
            before, content = content, await self._settle()
            if content == before:
                break
        url, html = await self._call(f"read({limit})")
        return url, html

    async def _settle(self) -> object:
        """Wait until requests and content have been still for a while. Returns a measure of the content."""
        content = None
        start = changed = time.monotonic()
        while True:
            before, content = content, await self._call("measure()")
            now, (state, elements, _) = time.monotonic(), content
            if content != before:
                changed = now
            idle = min(self._traffic.idle_seconds(), now - start)
            quiet = _QUIET_SECONDS if elements > _BARE_ELEMENTS else _QUIET_SECONDS_WHEN_BARE
            is_quiet = min(idle, now - changed) >= quiet or idle >= _RESTLESS_SECONDS
            # A page that is still being parsed has only a part of its list.
            if state != "loading" and (is_quiet or now > self._end_of_waiting):
                return content
            await asyncio.sleep(_POLL_SECONDS)

    async def _call(self, call: str) -> Any:
        """Call a function of page.js."""
        while True:
            if self._relay.failure:
                raise self._relay.failure
            try:
                world = await self._tab.send(
                    "Page.createIsolatedWorld", {"frameId": self._frame, "worldName": "reader"}
                )
                outcome = await self._tab.send(
                    "Runtime.evaluate",
                    {
                        "expression": f"{_SCRIPT}.{call}",
                        "contextId": world["executionContextId"],
                        "awaitPromise": True,
                        "returnByValue": True,
                    },
                )
            except Error as error:
                # The page went on to another in the meantime.
                if not any(word in error.message for word in ("context with", "context was", "navigated")):
                    raise
                await asyncio.sleep(_POLL_SECONDS)
                continue
            if "exceptionDetails" in outcome:
                raise Error(outcome["exceptionDetails"]["text"])
            return outcome["result"]["value"]
