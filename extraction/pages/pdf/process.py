"""Reads and draws in a process of its own, so that no file can hang or crash the caller."""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace

from extraction.errors import SourceError
from extraction.pages.model import Box, Page
from extraction.pages.pdf import limits
from extraction.pages.storage import load_page
from extraction.types import Sheet, Snapshot

logger = logging.getLogger(__name__)

REFUSED = 3
"""The exit status of a child whose output is a message for the user."""
_TAIL = 4096
"""How near its end a whole file has its end mark. Some servers append a little."""
_CUT_SHORT = "The PDF lacks its end, so part of the list may be missing. Download it again."


def read_pdf(snapshot: Snapshot) -> Page:
    """Raises SourceError for a scan, a locked or damaged file, and a file past a limit."""
    page = load_page(_run({"task": "read"}, snapshot.body, limits.READING_SECONDS))
    if page is None:
        raise SourceError("The program was updated while it read the PDF. Restart it and run again.")
    # PDFium reads what it can of a file that was cut short, and says nothing.
    note = page.note if b"%%EOF" in snapshot.body[-_TAIL:] else f"{_CUT_SHORT} {page.note}".strip()
    sheets = (Sheet(snapshot.url, 0),)
    return replace(page, name=snapshot.name, sheets=sheets, fetched_at=snapshot.fetched_at, note=note)


def picture_of(body: bytes, page_number: int, boxes: Sequence[Box]) -> bytes:
    """A PNG of the page, counted from 1, with those of the boxes marked that are on it.

    Raises SourceError if there is no such page, or it cannot be drawn within the limits.
    """
    marks = [(box.left, box.top, box.right, box.bottom) for box in boxes if box.page == page_number]
    return _run({"task": "draw", "page": page_number, "marks": marks}, body, limits.DRAWING_SECONDS)


def _run(request: dict[str, object], body: bytes, seconds: float) -> bytes:
    if len(body) > limits.MAX_BYTES:
        raise SourceError(f"The PDF is over {limits.MAX_BYTES / 1e6:g} MB, which is the limit.")
    order = json.dumps(request | {"seconds": seconds, "memory": limits.MAX_MEMORY})
    # Each thread of NumPy's would take address space, which is what the cap counts.
    variables = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    try:
        # Not multiprocessing, which Celery's daemonic workers may not use.
        done = subprocess.run(
            [sys.executable, "-P", "-m", "extraction.pages.pdf.child"],
            input=order.encode() + b"\n" + body,
            capture_output=True,
            timeout=seconds,
            env=os.environ | variables,
        )
    except subprocess.TimeoutExpired:
        raise SourceError(
            f"The PDF takes over {seconds:g} seconds to read, which is the limit. Split it into parts."
        ) from None
    if done.returncode == REFUSED:
        raise SourceError(done.stdout.decode())
    if done.returncode == 1 and b"MemoryError" not in done.stderr:
        logger.error("The PDF reader failed:\n%s", done.stderr.decode(errors="replace"))
        raise SourceError("The PDF could not be read, by a fault of this program. The log has the details.")
    if done.returncode:  # PDFium aborts when it is refused memory
        raise SourceError(
            f"The PDF needs over {limits.MAX_MEMORY / 1e6:,.0f} MB of memory, which is the limit, "
            "or it is damaged."
        )
    return done.stdout
