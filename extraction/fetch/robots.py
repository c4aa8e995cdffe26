"""A site's robots.txt, read by the rules of RFC 9309."""

from urllib.parse import urljoin, urlsplit

from protego import Protego

from extraction.fetch.connection import read_body, request
from extraction.fetch.deadline import Deadline
from extraction.fetch.policy import ROBOT_NAME, FetchPolicy
from extraction.fetch.urls import redirect_target
from extraction.types import SourceError

# The least that the RFC lets a crawler read and follow.
_MAX_BYTES = 500 * 1024
_MAX_REDIRECTS = 5


class Robots:
    """Remembers each site's rules, so that a batch of fetches need not ask for them page by page."""

    def __init__(self, policy: FetchPolicy) -> None:
        self._policy = policy
        self._rules: dict[str, Protego] = {}

    def check(self, url: str, deadline: Deadline) -> None:
        """Raise SourceError unless the site lets this robot fetch `url`."""
        location = urljoin(url, "/robots.txt")
        if location not in self._rules:
            self._rules[location] = Protego.parse(self._download(location, deadline))
        if not self._rules[location].can_fetch(url, ROBOT_NAME):
            raise SourceError(
                f"The robots.txt of {urlsplit(url).hostname} forbids fetching this page. "
                "If you may use the page, use a copy saved from your browser."
            )

    def _download(self, url: str, deadline: Deadline) -> str:
        """The file's text; empty where the site has none."""
        for _ in range(_MAX_REDIRECTS + 1):
            with request(url, self._policy, deadline) as response:
                if location := response.get_redirect_location():
                    url = redirect_target(url, location)
                    continue
                # A site that is failing or overloaded may have rules that it could not give.
                if response.status >= 500 or response.status == 429:
                    raise SourceError(
                        f"The site answered {response.status} for its robots.txt, so its rules are unknown. "
                        "Try again later."
                    )
                if response.status >= 300:
                    return ""
                body = read_body(response, _MAX_BYTES + 1)
            if len(body) > _MAX_BYTES:
                # Half a rule would cover more paths than the whole one.
                body = body.rpartition(b"\n")[0]
            return body.decode("utf-8-sig", "replace")
        return ""
