"""The files of a folder or a ZIP file, each of which is a page of one source."""

import re
import zipfile
import zlib
from collections.abc import Iterable
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath

from extraction.errors import SourceError
from extraction.fetch.local import PAGE_EXTENSIONS, snapshot_from_upload
from extraction.fetch.policy import MAX_PAGE_BYTES
from extraction.limits import MAX_ITEM_PAGES
from extraction.types import Snapshot

MAX_UNPACKED_BYTES = 2_000_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, NotImplementedError)


def files_in_folder(folder: Path) -> tuple[str, ...]:
    """Their paths, which start with the folder's as it was given."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return tuple(
        (folder / name).as_posix() for name in _pages(p.relative_to(folder).as_posix() for p in files)
    )


class Archive:
    """Nothing is unpacked to the disk, so a file's name is only a name."""

    def __init__(self, body: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(BytesIO(body))
        except _DAMAGE:
            raise SourceError("The ZIP file is damaged or cut short.") from None
        self._files = {each.filename.replace("\\", "/"): each for each in self._zip.infolist()}

    @property
    def names(self) -> tuple[str, ...]:
        names = _pages(self._files)
        if any(self._files[name].flag_bits & 1 for name in names):
            raise SourceError("The ZIP file is locked by a password.")
        if sum(self._files[name].file_size for name in names) > MAX_UNPACKED_BYTES:
            raise SourceError(
                f"Its pages unpack to over {MAX_UNPACKED_BYTES / 1e9:g} GB, which is the limit."
            )
        return names

    def snapshot(self, name: str) -> Snapshot:
        if name not in self._files:
            raise SourceError("The ZIP file has no such page.")
        try:
            with self._zip.open(self._files[name]) as file:
                body = file.read(MAX_PAGE_BYTES + 1)
        except (*_DAMAGE, RuntimeError):
            raise SourceError("It is damaged, or packed in a way that cannot be read.") from None
        return snapshot_from_upload(name, body)


def _pages(names: Iterable[str]) -> tuple[str, ...]:
    """In the order that people expect, with 2 before 10."""
    found = list(islice(filter(_is_page, names), MAX_ITEM_PAGES + 1))
    if not found:
        raise SourceError("It holds no page: no file of HTML, text, JSON, XML or PDF.")
    if len(found) > MAX_ITEM_PAGES:
        raise SourceError(f"It holds over {MAX_ITEM_PAGES:,} pages, which is the limit. Split it in two.")
    return tuple(sorted(found, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name.casefold())))


def _is_page(name: str) -> bool:
    """Browsers save a page's frames and pictures in a folder beside it, and systems add hidden files."""
    path = PurePosixPath(name)
    is_aside = any(part.startswith((".", "__MACOSX")) or part.endswith("_files") for part in path.parts)
    return not is_aside and not name.endswith("/") and path.suffix.lower() in PAGE_EXTENSIONS
