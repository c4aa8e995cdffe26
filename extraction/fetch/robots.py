"""A site's robots.txt, read by the rules of RFC 9309."""

import re
from concurrent.futures import Future
from urllib.parse import urljoin, urlsplit

from protego import Protego

from extraction.fetch.answers import failure, redirect_of
from extraction.fetch.connection import read_body, request
from extraction.fetch.deadline import Deadline
from extraction.fetch.errors import ForbiddenByRobotsError
from extraction.fetch.manners import LONGEST_PAUSE, Manners, bounded_pause
from extraction.fetch.policy import ROBOT_NAME, FetchPolicy
from extraction.fetch.urls import normalize_url

# The least that the RFC lets a crawler read and follow.
_MAX_BYTES = 500 * 1024
_MAX_REDIRECTS = 5
_AGENT_LINE = re.compile(
    r"(?:^|(?<=\r))[ \t]*user[ -]?agent[ \t:]+(\*(?![^\s#])|[\w-]*)[^\r\n]*", re.I | re.M
)


def _named_plainly(line: re.Match[str]) -> str:
    """A group is for this program only if it has its whole name. Protego would take "Web" for it too."""
    return f"User-agent: {line[1] if line[1].lower() in ('*', ROBOT_NAME.lower()) else 'another'}"


class Robots:
    """Remembers each site's rules, so that a batch of fetches need not ask for them page by page."""

    def __init__(self, policy: FetchPolicy, manners: Manners) -> None:
        self._policy = policy
        self._manners = manners
        self._rules: dict[str, Future[Protego]] = {}

    def under(self, policy: FetchPolicy) -> "Robots":
        """What is known so far, with further files fetched by a stricter policy."""
        robots = Robots(policy, Manners(policy))
        robots._rules = {location: rules for location, rules in self._rules.copy().items() if rules.done()}
        return robots

    def check(self, url: str, deadline: Deadline) -> float:
        """The seconds that the site wants between requests. Raises SourceError if it forbids `url`."""
        rules = self._rules_at(urljoin(url, "/robots.txt"), deadline)
        if not rules.can_fetch(url, ROBOT_NAME):
            raise ForbiddenByRobotsError(
                f"The robots.txt of {urlsplit(url).hostname} forbids fetching this page. "
                "If you may use the page, use a copy saved from your browser."
            )
        rate = rules.request_rate(ROBOT_NAME)
        spacing = min(rate.seconds, LONGEST_PAUSE) / rate.requests if rate and rate.requests > 0 else 0.0
        return max(bounded_pause(rules.crawl_delay(ROBOT_NAME) or 0.0), spacing)

    def _rules_at(self, location: str, deadline: Deadline) -> Protego:
        """Of several threads, one asks, and the others share its outcome. A failure is not remembered."""
        mine: Future[Protego] = Future()
        rules = self._rules.setdefault(location, mine)
        if rules is mine:
            try:
                text = self._manners.retrying(location, lambda: self._download(location, deadline))
                mine.set_result(Protego.parse(_AGENT_LINE.sub(_named_plainly, text)))
            except BaseException as error:
                del self._rules[location]
                mine.set_exception(error)
        with deadline.paused():
            return rules.result()

    def _download(self, url: str, deadline: Deadline) -> str:
        """The file's text; empty where the site has none."""
        # It waits out a pause like any request, but leaves the turn to the page.
        self._manners.take_turn(url, 0.0, deadline)
        for _hop in range(_MAX_REDIRECTS + 1):
            with request(url, self._policy, deadline) as (response, _):
                if target := redirect_of(url, response):
                    url = normalize_url(target)
                    continue
                # A site that is failing or overloaded may have rules that it could not give.
                if response.status >= 500 or response.status == 429:
                    raise failure(
                        f"The site answered {response.status} for its robots.txt, so its rules are unknown. "
                        "Try again later.",
                        response,
                    )
                if response.status >= 300:
                    return ""
                body = read_body(response, _MAX_BYTES + 1)
            if len(body) > _MAX_BYTES:
                # Half a rule would cover more paths than the whole one.
                body = body.rpartition(b"\n")[0]
            return body.decode("utf-8-sig", "replace")
        return ""
