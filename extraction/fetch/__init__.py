"""URL, file or paste -> snapshot. The only code that opens a connection."""

from extraction.fetch.addresses import parse_networks
from extraction.fetch.chromium import browser_problem
from extraction.fetch.errors import BlockedError, BusyError
from extraction.fetch.local import snapshot_from_file, snapshot_from_paste, snapshot_from_upload
from extraction.fetch.pacing import LocalPacer, Pacer, parse_interval
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.shortfall import shortfall_of
from extraction.fetch.web import Fetcher

__all__ = [
    "BlockedError",
    "BusyError",
    "FetchPolicy",
    "Fetcher",
    "LocalPacer",
    "Pacer",
    "browser_problem",
    "parse_interval",
    "parse_networks",
    "shortfall_of",
    "snapshot_from_file",
    "snapshot_from_paste",
    "snapshot_from_upload",
]
