"""One visit to a page: load it, go through its list, and make one snapshot of that."""

import asyncio
import time

from playwright.async_api import Error

from extraction.errors import SourceError
from extraction.fetch import blocks
from extraction.fetch.answers import Served
from extraction.fetch.background import in_background
from extraction.fetch.content import HTML, check_size
from extraction.fetch.errors import PauseError
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.rendering.advance import Advance, Paging
from extraction.fetch.rendering.launch import offline_chromium, open_tab
from extraction.fetch.rendering.relay import Relay
from extraction.fetch.rendering.tab import Tab
from extraction.fetch.rendering.traffic import Traffic
from extraction.fetch.robots import Robots
from extraction.fetch.shortfall import shortfall_of
from extraction.fetch.urls import normalize_url
from extraction.types import Snapshot

# The share of a page's time limit for waiting; the rest is for reading it.
_WAITING_SHARE = 2 / 3
_ADVICE = "Copy the list from your browser and paste it."
_UNMERGED = f"Not all records that its scripts showed could be put into one page. {_ADVICE}"


def render(
    page: Served, policy: FetchPolicy, robots: Robots, previous: Snapshot | None, paging: Paging
) -> Snapshot:
    """What the scripts of a served page make of it. Raises PauseError where a later try may do."""
    # On a thread of its own, so that the caller's neither needs nor gets an event loop.
    advance, relay, failure = in_background(
        lambda: asyncio.run(_visit(page, policy, robots, paging))
    ).result()
    before = shortfall_of(previous)
    if not advance or not advance.collection:
        assert failure
        raise failure
    # A part of the list must not replace a copy that got further.
    is_worse = (
        previous and previous.is_rendered and (advance.page_count < before.page_count or not before.goes_on)
    )
    if failure and (is_worse or isinstance(failure, PauseError)):
        raise failure
    if advance.note and advance.page_count < min(before.page_count, paging.max_pages):
        raise SourceError(advance.note)
    html, is_whole = advance.collection.document(policy.max_bytes)
    body, content_type = html.encode(), f"{HTML}; charset=utf-8"
    check_size(len(body), policy.max_bytes)
    blocks.check_body(body, content_type)
    # Under a lower cap, less text is no loss.
    comparable = previous if before.page_count <= paging.max_pages else None
    shortfall = relay.outcomes.judge(page.snapshot.body, body, comparable)
    note = f"The list was read only in part. {failure}" if failure else advance.note
    goes_on = advance.goes_on or bool(failure) or not is_whole or shortfall.goes_on
    shortfall = shortfall._replace(
        note=note or shortfall.note or ("" if is_whole else _UNMERGED),
        page_count=advance.page_count,
        goes_on=goes_on,
    )
    body, url = shortfall.as_comment() + body, normalize_url(advance.url)
    name, fetched_at = page.snapshot.name, page.snapshot.fetched_at
    return Snapshot(name, body, content_type, url, is_rendered=True, fetched_at=fetched_at)


async def _visit(
    page: Served, policy: FetchPolicy, robots: Robots, paging: Paging
) -> tuple[Advance | None, Relay, SourceError | None]:
    # Many script-built sites choose what to show by the fragment.
    url = f"{page.snapshot.url}#{page.fragment}" if page.fragment else page.snapshot.url
    seconds, advance, failure = policy.render_deadline, None, None

    def allow(is_running: bool) -> float:
        timeout.reschedule(asyncio.get_running_loop().time() + seconds if is_running else None)
        relay.renew(is_new_page=is_running)
        traffic.ignore_open_requests()
        return time.monotonic() + seconds * _WAITING_SHARE

    async with offline_chromium() as browser:
        relay = Relay(page, policy, robots)
        try:
            async with asyncio.timeout(seconds) as timeout:
                window = await open_tab(browser)
                session = await window.context.new_cdp_session(window)
                frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
                traffic = Traffic(await browser.new_browser_cdp_session(), frame, relay)
                await traffic.intercept()
                tab = Tab(session, frame, traffic, relay)
                window.on("console", tab.hear)
                advance = Advance(tab, relay.outcomes, paging, policy.max_bytes, allow)
                until = time.monotonic() + seconds * _WAITING_SHARE
                await window.goto(url, wait_until="commit", timeout=0)
                await advance.start(until)
                await advance.finish()
        except TimeoutError:
            failure = SourceError(f"The page's scripts did not finish in {seconds:g} seconds. {_ADVICE}")
        except Error:
            failure = SourceError(f"The browser failed on this page. {_ADVICE}")
        except SourceError as error:
            failure = error
    return advance, relay, relay.failure or failure
