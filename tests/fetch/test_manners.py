import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import pytest

from extraction.errors import SourceError
from extraction.fetch import BlockedError, BusyError, Fetcher, LocalPacer
from tests.support.fetching import fetch_url

PAGE = {"body": "<p>Emma"}


class RecordingPacer:
    """Gives every turn at once, and keeps what it was told."""

    def __init__(self):
        self.turns, self.holds = [], []

    def reserve(self, host, interval, at_most):
        if interval:
            self.turns.append((host, interval))
        return 0.0

    def hold(self, host, seconds):
        self.holds.append(seconds)


@pytest.fixture
def recorded(policy):
    return replace(policy, pacer=RecordingPacer(), host_interval=1, backoff=1)


def gaps(site):
    times = [request.time for request in site.requests if request.path != "/robots.txt"]
    return [later - earlier for earlier, later in pairwise(times)]


def test_a_turn_too_far_off_is_not_taken():
    pacer = LocalPacer()
    assert pacer.reserve("books.test", 100, 0) == 0
    assert pacer.reserve("books.test", 100, 50) == pytest.approx(100, abs=5)
    assert pacer.reserve("books.test", 100, 150) == pytest.approx(100, abs=5)
    pacer.hold("books.test", 1)
    assert pacer.reserve("books.test", 100, 0) == pytest.approx(200, abs=5)
    assert pacer.reserve("films.test", 100, 0) == 0


def test_fetchers_that_share_a_pacer_share_the_rate(site, policy):
    paced, urls = replace(policy, host_interval=0.1), [site.page(f"/{n}", **PAGE) for n in range(4)]
    start = time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda url: fetch_url(url, paced), urls))
    assert site.requests[-1].time - start >= 0.3


def test_a_batch_queues_without_running_out_of_patience_and_asks_for_robots_txt_once(site, policy):
    fetcher = Fetcher(replace(policy, host_interval=0.05, max_wait=0.06))
    with ThreadPoolExecutor(6) as pool:
        assert len(list(pool.map(fetcher.fetch, [site.page(f"/{n}", **PAGE) for n in range(6)]))) == 6
    assert site.paths.count("/robots.txt") == 1


def test_a_host_is_one_however_it_is_spelled_and_on_any_port(site, other_site, recorded):
    for server, host in [(site, "BOOKS.test"), (site, "books.test."), (other_site, "books.test")]:
        server.page("/", **PAGE)
        fetch_url(server.url("/", host), recorded)
    assert recorded.pacer.turns == [("books.test", 1)] * 3


def test_a_redirect_takes_a_turn_only_at_another_host(site, recorded):
    site.page("/c", **PAGE)
    fetch_url(site.redirect("/a", site.redirect("/b", site.url("/c", "books.test"))), recorded)
    assert recorded.pacer.turns == [("127.0.0.1", 1), ("books.test", 1)]


def test_waiting_does_not_count_against_the_deadline(site, policy):
    policy.pacer.hold("127.0.0.1", 0.7)
    assert fetch_url(site.page("/", **PAGE), replace(policy, deadline=0.5)).body == b"<p>Emma"


@pytest.mark.parametrize(
    ("line", "interval"),
    [
        ("Crawl-delay: 7.5", 7.5),
        ("Crawl-delay: 0.1", 1),
        ("Request-rate: 3/1m", 20),
        ("Crawl-delay: 1e99", 7 * 86_400),
        *((f"Crawl-delay: {value}", 1) for value in ("soon", "-5", "nan")),
        ("Request-rate: 0/5", 1),
    ],
)
def test_robots_txt_can_slow_the_rate(site, recorded, line, interval):
    site.page("/robots.txt", f"User-agent: *\n{line}\n")
    fetch_url(site.page("/", **PAGE), recorded)
    assert recorded.pacer.turns == [("127.0.0.1", interval)]


def test_a_turn_past_the_longest_wait_is_left_to_the_caller(site, policy):
    site.page("/robots.txt", "User-agent: *\nCrawl-delay: 600\n")
    fetch_url(site.page("/", **PAGE), policy)
    with pytest.raises(BusyError, match="10 minutes") as busy:
        fetch_url(site.url("/"), policy)
    assert busy.value.seconds == pytest.approx(600, abs=5)
    assert site.paths == ["/robots.txt", "/"]


def test_a_429_is_tried_again_no_sooner_than_it_asks(site, policy):
    url = site.sequence("/", {"status": 429, "headers": {"Retry-After": "0.3"}}, PAGE)
    assert fetch_url(url, policy).body == b"<p>Emma"
    assert gaps(site)[0] >= 0.3


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize(
    ("value", "pause"), [("30", 30), ("0", 1), ("-3", 1), ("soon", 1), ("Sun, 06 Nov 1994 08:49:37 GMT", 1)]
)
def test_the_pause_is_the_longer_of_retry_after_and_the_backoff(site, recorded, status, value, pause):
    fetch_url(site.sequence("/", {"status": status, "headers": {"Retry-After": value}}, PAGE), recorded)
    assert recorded.pacer.holds == [pause]


def test_a_date_in_retry_after_is_read_by_the_sites_clock(site, recorded):
    answer = (
        b"HTTP/1.1 503 Busy\r\nDate: Sun, 06 Nov 1994 08:00:00 GMT\r\n"
        b"Retry-After: Sun, 06 Nov 1994 09:00:00 GMT\r\n\r\n"
    )
    with pytest.raises(BusyError, match="503"):
        fetch_url(site.route("/", lambda handler: handler.wfile.write(answer)), recorded)
    assert recorded.pacer.holds == [3600]


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_long_retry_after_keeps_every_fetcher_away(site, policy, path):
    site.page(path, status=429, headers={"Retry-After": 3600})
    for url in (site.url("/"), site.url("/other")):
        with pytest.raises(BusyError) as busy:
            fetch_url(url, policy)
        assert busy.value.seconds == pytest.approx(3600, abs=5)
    assert site.paths.count(path) == 1
    assert "/other" not in site.paths


def test_retries_are_bounded_and_back_off(site, recorded):
    with pytest.raises(SourceError, match="500 Internal Server Error"):
        fetch_url(site.page("/", status=500), replace(recorded, retries=3))
    assert recorded.pacer.holds == [1, 2, 4]
    assert len(recorded.pacer.turns) == site.paths.count("/") == 4


def test_a_cut_connection_is_tried_again(site, policy):
    url = site.sequence("/", {**PAGE, "headers": {"Content-Length": 99}}, PAGE)
    assert fetch_url(url, policy).body == b"<p>Emma"


@pytest.mark.parametrize("status", [400, 401, 403, 404, 410, 451, 501])
def test_a_lasting_failure_is_not_tried_again(site, policy, status):
    with pytest.raises(SourceError, match=str(status)):
        fetch_url(site.page("/", status=status), policy)
    assert site.paths.count("/") == 1


@pytest.mark.parametrize(("status", "tries"), [(403, 1), (451, 1), (429, 3)])
def test_a_block_is_named_and_met_with_no_disguise(site, policy, status, tries):
    with pytest.raises(BlockedError, match=f"blocks this program.*{status}"):
        fetch_url(site.page("/", status=status), policy)
    assert site.paths.count("/") == tries
    assert all(request.headers["User-Agent"].startswith("WebExtract/") for request in site.requests)


@pytest.mark.parametrize("status", [200, 429, 503])
@pytest.mark.parametrize(
    "answer",
    [
        {"body": "<title>Just a moment</title><h1>Checking your browser before you continue</h1>"},
        {"body": "<p>Bitte bestätigen Sie, dass Sie kein Roboter sind."},
        {"body": '<h1>One more step</h1><form><div class="g-recaptcha"></div></form>'},
        {"body": "<p>Wait", "headers": {"cf-mitigated": "challenge"}},
    ],
    ids=["words", "German", "widget", "header"],
)
def test_a_challenge_is_a_block_under_any_status(site, policy, status, answer):
    with pytest.raises(BlockedError, match="check for robots"):
        fetch_url(site.page("/", status=status, **answer), policy)
    assert site.paths.count("/") == 1


@pytest.mark.parametrize(
    "body",
    [
        "<ul><li>Are You a Robot?<li>Emma<li>Ulysses</ul>",
        "<div>Emma, by Jane Austen, 1815</div>" * 10 + '<form><div class="g-recaptcha"></div></form>',
        '<div id="app"></div><script src="/recaptcha.js"></script><script>"verify you are human"</script>',
    ],
    ids=["a title", "a contact form", "a shell"],
)
def test_a_page_that_only_mentions_a_challenge_is_no_block(site, policy, body):
    assert fetch_url(site.page("/", body), policy).body == body.encode()
