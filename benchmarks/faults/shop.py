"""The made-up site that the fault script's projects read."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from random import Random
from typing import Any, Self

from reportlab.platypus import SimpleDocTemplate
from reportlab.platypus import Table as PrintedTable

COLUMNS = ["Title", "Author", "Year"]
ROWS = 60
SOURCES = (("list", "table"), ("list", "table.pdf"), ("links",))
"""The projects take these in turn. The last leaves the years to its linked pages."""

Table = list[list[str]]


def things_of(number: int) -> Table:
    random = Random(number)

    def name() -> str:
        words = (
            "".join(random.choice("bdgklmnprstv") + random.choice("aeiou") for _ in range(3)) for _ in "ab"
        )
        return " ".join(words).title()

    return [[name(), name(), str(1900 + row)] for row in range(ROWS)]


class Shop(ThreadingHTTPServer):
    """Serves /N/PAGE, slowly enough to be interrupted, and never finishes /stall."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Pages)
        self.stalled, self.closing = threading.Semaphore(0), threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def source(self, path: str) -> dict[str, str]:
        return {"url": f"http://127.0.0.1:{self.server_port}/{path}"}

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A killed worker hangs up."""


class _Pages(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        number, _, page = self.path[1:].partition("/")
        if number == "stall":
            self.server.stalled.release()
            self.server.closing.wait()
        if not number.isdecimal():
            return self.send_error(404)
        things, is_pdf = things_of(int(number)), page.endswith(".pdf")
        time.sleep(0.01 if page.isdecimal() else 0.3)
        self.send_response(200)
        self.send_header("Content-Type", "application/pdf" if is_pdf else "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(_pdf(things[1:]) if is_pdf else _html(page, things).encode())
        return None

    def log_message(self, *_: Any) -> None:
        pass


def _html(page: str, things: Table) -> str:
    if page == "list":
        return "<ul>" + "".join("<li><i>{}</i> by {} ({})".format(*row) for row in things[:-10])
    if page == "links":
        return "<ul>" + "".join(
            '<li><a href="{}">{}</a> by {}'.format(n, *row) for n, row in enumerate(things)
        )
    if page == "table":
        return "<table>" + "".join("<tr><td>{2}<td>{1}<td>{0}".format(*row) for row in things[1:])
    return "<h1>{}</h1><dl><dt>Author<dd>{}<dt>Year<dd>{}</dl>".format(*things[int(page)])


def _pdf(things: Table) -> bytes:
    table = PrintedTable([COLUMNS, *things], repeatRows=1, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
    SimpleDocTemplate(file := BytesIO(), invariant=True).build([table])
    return file.getvalue()
