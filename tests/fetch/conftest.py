import pytest

from extraction.fetch import FetchPolicy, browser_problem, parse_networks
from tests.support.site import LOOPBACK, Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def other_site():
    with Site() as site:
        yield site


@pytest.fixture
def policy():
    """Allows the test sites, and takes every name to them, so that no test can reach further."""
    return FetchPolicy(
        parse_networks(LOOPBACK), resolver=lambda host: ["127.0.0.1"], host_interval=0, backoff=0
    )


@pytest.fixture
def chromium():
    if problem := browser_problem():
        pytest.skip(problem)
