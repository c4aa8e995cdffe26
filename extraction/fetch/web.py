"""URL -> snapshot: follows redirects, asking robots.txt and taking a turn at each host."""

import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import count

from extraction.errors import SourceError
from extraction.fetch.answers import Served, conditions, read_page, redirect_of
from extraction.fetch.buttons import ButtonFinder
from extraction.fetch.chromium import browser_problem
from extraction.fetch.connection import Reply, request
from extraction.fetch.deadline import Deadline
from extraction.fetch.errors import EmptyPageError
from extraction.fetch.forwarding import forwarding_target
from extraction.fetch.manners import Manners
from extraction.fetch.pacing import host_of
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.robots import Robots
from extraction.fetch.urls import normalize_url
from extraction.types import Snapshot

# A render this soon after a fetch of the same URL starts from that answer, sparing the site a request.
_FRESH_SECONDS = 10.0
# A render cannot be put off half way, so a press waits longer for its turn than a worker's fetch does.
_MAX_WAIT_IN_BROWSER = 120.0


class Fetcher:
    """Fetches a batch of pages, from any number of threads, and remembers each site's robots.txt."""

    def __init__(self, policy: FetchPolicy) -> None:
        self._policy = policy
        self._manners = Manners(policy)
        self._robots = Robots(policy, self._manners)
        self._thread = threading.local()

    def fetch(self, url: str, previous: Snapshot | None = None) -> Snapshot:
        """The page as it is served, or `previous` itself where the site says that it has not changed.

        Raises SourceError with the cause: BlockedError for a block, BusyError for a turn too far off.
        """
        page = self._load(url, previous)
        self._thread.latest = (None if page.snapshot is previous else page, time.monotonic())
        return page.snapshot

    def render(
        self,
        url: str,
        previous: Snapshot | None = None,
        *,
        max_pages: int = 1,
        find_buttons: ButtonFinder | None = None,
    ) -> Snapshot:
        """The page after its scripts have run in Chromium. Fails as `fetch` does, and where there is none.

        It also fails where a request of the scripts does, and the page then shows less than `previous`.
        Each press of a button that `find_buttons` names, and each further ten scrolls, is one of `max_pages`.
        """
        if problem := browser_problem():
            raise SourceError(problem)
        # Imported late, since it needs the optional extra.
        from extraction.fetch.rendering.advance import Paging
        from extraction.fetch.rendering.visit import render

        page: Served | None
        page, fetched = vars(self._thread).pop("latest", (None, 0.0))
        if not page or page.snapshot.name != url or time.monotonic() - fetched > _FRESH_SECONDS:
            page = self._load(url, None)
        if "html" not in page.snapshot.content_type:
            return page.snapshot
        address, tries = page.snapshot.url, count()
        patient = Manners(replace(self._policy, max_wait=max(self._policy.max_wait, _MAX_WAIT_IN_BROWSER)))
        paging = Paging(max_pages, find_buttons, partial(self._take_turn, address, patient))

        def attempt() -> Snapshot:
            if next(tries):
                self._take_turn(address, self._manners)
            return render(page, self._policy, self._robots, previous, paging)

        return self._manners.retrying(address, attempt)

    def post(self, url: str, body: bytes, headers: Mapping[str, str]) -> int:
        """Sends a message once, and returns the answer's status. Raises SourceError as `fetch` does.

        No redirect is followed and no body is read. robots.txt, which is about reading, is not asked.
        """
        address, deadline = normalize_url(url), Deadline(self._policy.deadline)
        self._manners.take_turn(address, self._policy.host_interval, deadline)
        with request(address, self._policy, deadline, method="POST", headers=headers, body=body) as reply:
            return reply.response.status

    def _take_turn(self, url: str, manners: Manners) -> None:
        deadline = Deadline(self._policy.deadline)
        manners.take_turn(url, self._interval(url, deadline), deadline)

    def _interval(self, url: str, deadline: Deadline) -> float:
        """The pause after a request for `url`. Raises SourceError unless robots.txt allows it."""
        return max(self._policy.host_interval, self._robots.check(url, deadline))

    def _load(self, url: str, previous: Snapshot | None) -> Served:
        policy, deadline = self._policy, Deadline(self._policy.deadline)
        hops, fragment = [normalize_url(url)], url.strip().partition("#")[2]
        turns: set[str] = set()

        def ask(address: str, interval: float) -> Served | str:
            # A redirect within a host shares its turn, or a long Crawl-delay would never let one finish.
            if host_of(address) not in turns:
                self._manners.take_turn(address, interval, deadline)
            turns.clear()
            headers = conditions(address, previous)
            with request(address, policy, deadline, headers=headers) as reply:
                if reply.response.status == 304 and previous and headers:
                    return Served(previous, reply.response.headers, reply.address)
                answer = _page_or_target(url, address, reply, policy.max_bytes)
            if isinstance(answer, str):
                turns.add(host_of(address))
            return answer

        while True:
            interval = self._interval(hops[-1], deadline)
            answer = self._manners.retrying(hops[-1], partial(ask, hops[-1], interval))
            if isinstance(answer, Served):
                return replace(answer, fragment=fragment)
            target, has_own, own = answer.partition("#")
            fragment = own if has_own else fragment
            if target in hops:
                raise SourceError("The site redirects in a loop; it may need cookies. Use a saved copy.")
            if len(hops) > policy.max_redirects:
                raise SourceError(
                    f"The site redirects over {policy.max_redirects} times. Use the final address."
                )
            hops.append(target)


def _page_or_target(name: str, url: str, reply: Reply, max_bytes: int) -> Served | str:
    if target := redirect_of(url, reply.response):
        return target
    refresh = next(iter(reply.response.headers.getlist("Refresh")), "")
    try:
        page = read_page(name, url, reply, max_bytes)
    except EmptyPageError:
        if target := forwarding_target(Snapshot(name, b"", url=url), refresh):
            return target
        raise
    return forwarding_target(page.snapshot, refresh) or page
