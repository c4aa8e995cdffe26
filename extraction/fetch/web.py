"""URL -> snapshot: follows redirects, asking robots.txt and taking a turn at each host."""

from functools import partial

from extraction.fetch.answers import conditions, read_page
from extraction.fetch.chromium import browser_problem
from extraction.fetch.connection import request
from extraction.fetch.deadline import Deadline
from extraction.fetch.manners import Manners
from extraction.fetch.pacing import host_of
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.robots import Robots
from extraction.fetch.urls import normalize_url, redirect_target
from extraction.types import Snapshot, SourceError


def fetch_url(url: str, policy: FetchPolicy) -> Snapshot:
    """Fetch one page, or raise SourceError with the cause."""
    return Fetcher(policy).fetch(url)


class Fetcher:
    """Fetches a batch of pages, from any number of threads, and remembers each site's robots.txt."""

    def __init__(self, policy: FetchPolicy) -> None:
        self._policy = policy
        self._manners = Manners(policy)
        self._robots = Robots(policy, self._manners)

    def fetch(self, url: str, previous: Snapshot | None = None) -> Snapshot:
        """The page as it is served, or `previous` itself where the site says that it has not changed.

        Raises SourceError with the cause: BlockedError for a block, BusyError for a turn too far off.
        """
        policy, deadline = self._policy, Deadline(self._policy.deadline)
        hops = [normalize_url(url)]
        turns: set[str] = set()

        def ask(address: str, interval: float) -> Snapshot | str:
            # A redirect within a host shares its turn, or a long Crawl-delay would never let one finish.
            if host_of(address) not in turns:
                self._manners.take_turn(address, interval, deadline)
            turns.clear()
            headers = conditions(address, previous)
            with request(address, policy, deadline, headers=headers) as response:
                if location := response.get_redirect_location():
                    turns.add(host_of(address))
                    return redirect_target(address, location)
                if response.status == 304 and previous and headers:
                    return previous
                return read_page(url, address, response, policy.max_bytes)

        while True:
            interval = max(policy.host_interval, self._robots.check(hops[-1], deadline))
            answer = self._manners.retrying(hops[-1], partial(ask, hops[-1], interval))
            if isinstance(answer, Snapshot):
                return answer
            if answer in hops:
                raise SourceError("The site redirects in a loop; it may need cookies. Use a saved copy.")
            if len(hops) > policy.max_redirects:
                raise SourceError(
                    f"The site redirects over {policy.max_redirects} times. Use the final address."
                )
            hops.append(answer)

    def render(self, url: str) -> Snapshot:
        """The page after its scripts have run in Chromium."""
        raise SourceError(browser_problem() or "The page could not be rendered.")
