"""URL, file or paste -> snapshot. The only code that opens a connection."""

from extraction.fetch.addresses import parse_networks
from extraction.fetch.local import snapshot_from_file, snapshot_from_paste, snapshot_from_upload
from extraction.fetch.policy import FetchPolicy
from extraction.fetch.sources import load_sources
from extraction.fetch.web import fetch_url

__all__ = [
    "FetchPolicy",
    "fetch_url",
    "load_sources",
    "parse_networks",
    "snapshot_from_file",
    "snapshot_from_paste",
    "snapshot_from_upload",
]
