"""The process that opens a PDF. Its input is a line of JSON and then the file; its output is the result."""

import gc
import json
import sys
from contextlib import suppress
from math import ceil

from extraction.errors import SourceError
from extraction.pages.pdf.document import open_document
from extraction.pages.pdf.picture import draw_page
from extraction.pages.pdf.process import REFUSED
from extraction.pages.pdf.reading import read_document
from extraction.pages.storage import dump_page


def main() -> int:
    request = json.loads(sys.stdin.buffer.readline())
    _restrict(request["memory"], request["seconds"])
    gc.set_threshold(100_000)  # nearly every object lives to the end, so collecting often only costs time
    try:
        document = open_document(sys.stdin.buffer.read())
        if request["task"] == "draw":
            sys.stdout.buffer.write(draw_page(document, request["page"], request["marks"]))
        else:
            sys.stdout.buffer.write(dump_page(read_document(document)))
    except SourceError as error:
        sys.stdout.buffer.write(str(error).encode())
        return REFUSED
    return 0


def _restrict(memory: int, seconds: float) -> None:
    """The cap on processor time ends this process even if its parent is killed first."""
    if sys.platform == "win32":
        return
    import resource

    caps = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: ceil(seconds) + 1, resource.RLIMIT_CORE: 0}
    for kind, cap in caps.items():
        with suppress(ValueError):  # a lower cap is in force, or the system has none of this kind
            resource.setrlimit(kind, (cap, cap))


if __name__ == "__main__":
    sys.exit(main())
