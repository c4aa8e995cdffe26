"""Files, uploads and pastes -> snapshots. Each function raises SourceError for what cannot be a source."""

import re
from pathlib import Path, PurePath

from extraction.errors import SourceError
from extraction.fetch.content import HTML, JSON, TEXT, XML, ZIP, ZIP_START, check_size, content_type_of
from extraction.fetch.policy import MAX_PAGE_BYTES
from extraction.types import Snapshot

MAX_ZIP_BYTES = 90_000_000
"""So that one can be uploaded, and fits in a project file."""

_TYPE_BY_EXTENSION = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".geojson"), JSON),
    **dict.fromkeys((".xml", ".rss", ".atom"), XML),
    ".txt": TEXT,
}
PAGE_EXTENSIONS = {*_TYPE_BY_EXTENSION, ".pdf", ".php", ".asp", ".aspx", ".jsp", ""}
"""Of the files that are read in a folder or a ZIP file. A site's mirror keeps the names of its addresses."""
_WEB_ARCHIVES = (".mht", ".mhtml", ".webarchive")
_LIKE_A_URL = re.compile(r"www\.|[\w-]+(\.[\w-]+)+/")


def size_limit(name: str) -> int:
    return MAX_ZIP_BYTES if name.lower().endswith(".zip") else MAX_PAGE_BYTES


def snapshot_from_upload(name: str, body: bytes) -> Snapshot:
    """The name's extension tells the format; where it doesn't, the content does."""
    extension = PurePath(name).suffix.lower()
    if extension == ".zip" and body.startswith(ZIP_START):
        if len(body) > MAX_ZIP_BYTES:
            raise SourceError(f"The ZIP file is too large: the limit is {MAX_ZIP_BYTES / 1e6:g} MB.")
        return Snapshot(name, body, ZIP)
    check_size(len(body), MAX_PAGE_BYTES)
    if extension in _WEB_ARCHIVES:
        raise SourceError("This is a web archive. Save the page again as “HTML only”.")
    return Snapshot(name, body, content_type_of(body, _TYPE_BY_EXTENSION.get(extension, "")))


def snapshot_from_paste(name: str, text: str) -> Snapshot:
    """Pasted HTML or plain text."""
    body = text.encode("utf-8", "replace")
    check_size(len(body), MAX_PAGE_BYTES)
    # The stated charset outranks a <meta charset>, which told of bytes that the paste no longer has.
    return Snapshot(name, body, content_type_of(body, charset="utf-8"))


def snapshot_from_file(path: str | Path) -> Snapshot:
    """A local file, named by its path as given."""
    try:
        with Path(path).open("rb") as file:
            body = file.read(size_limit(str(path)) + 1)
    except (FileNotFoundError, ValueError):
        hint = " For a web page, start the address with https://." if _LIKE_A_URL.match(str(path)) else ""
        raise SourceError(f"There is no such file.{hint}") from None
    except OSError as error:
        raise SourceError(f"The file cannot be read ({error.strerror}).") from None
    return snapshot_from_upload(str(path), body)
