"""Reads a shop of 1,000 products on 40 list pages and 1,000 linked pages, and kills the worker midway.

    python -m benchmarks.linked_pages [--mode embedded|team] [--products 1000]

The exit status is 1 if a row is not whole, a page was fetched twice that was not in flight, or the
application's processes together took 1 GB. A team's dozen processes may take that when idle, so there the
limit is on what the run adds.
"""

import argparse
import csv
import io
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.faults.saboteur import kill_workers
from benchmarks.servers.installation import MODES, Installation

COLUMNS = ["Name", "Price", "Code", "Maker", "Weight"]
_PER_PAGE = 25
_MAX_BYTES = 10**9
_START_SECONDS = 15
_PATIENCE_SECONDS = 1800


def _words(random: Random, count: int) -> str:
    syllables = (random.choice("bdgklmnprstv") + random.choice("aeiou") for _ in range(3 * count))
    return " ".join(map("".join, zip(syllables, syllables, syllables, strict=True)))


def product(number: int) -> list[str]:
    random = Random(number)
    price, weight = f"${random.randint(3, 900)}.{random.randint(10, 99)}", f"{random.randint(50, 999)} g"
    maker = _words(Random(number % 17), 1).title()
    return [_words(random, 3).title(), price, f"K-{7000 + 13 * number}", maker, weight * (number % 5 != 4)]


def _cards(numbers: range) -> str:
    cards = ((number, product(number)) for number in numbers)
    return "".join(
        f'<li><a href="/p/{n}">{row[0]}</a> <span class="price">{row[1]}</span></li>' for n, row in cards
    )


def _page(path: str, count: int) -> str:
    """A product's page has some 1,000 words, with a menu, related products and reviews."""
    kind, number = path.split("/")[1], int(path.split("/")[2])
    menu = "".join(f'<li><a href="/c/{n}">{_words(Random(n), 2)}</a></li>' for n in range(120))
    if kind == "list":
        numbers = range((number - 1) * _PER_PAGE, min(number * _PER_PAGE, count))
        more = f'<a rel="next" href="/list/{number + 1}">Next</a>' * (numbers.stop < count)
        return f"<nav><ul>{menu}</ul></nav><h1>Products</h1><ul class=all>{_cards(numbers)}</ul>{more}"
    row, random = product(number), Random(path)
    facts = "".join(
        f"<dt>{name}</dt><dd>{value}</dd>" for name, value in zip(COLUMNS, row, strict=True) if value
    )
    reviews = "".join(
        f"<div class=review><b>{_words(random, 2)}</b><p>{_words(random, 60)}</div>" for _ in range(12)
    )
    related = _cards(range(number + 1, number + 7))
    return (
        f"<nav><ul>{menu}</ul></nav><h1>{row[0]}</h1><dl>{facts}</dl>{reviews}<ul class=more>{related}</ul>"
    )


class _Shop(ThreadingHTTPServer):
    def __init__(self, count: int) -> None:
        super().__init__(("127.0.0.1", 0), _Pages)
        self.count, self.requests = count, Counter[str]()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A killed worker hangs up."""


class _Pages(BaseHTTPRequestHandler):
    server: _Shop

    def do_GET(self) -> None:
        if self.path == "/robots.txt":
            self.send_error(404)
            return
        self.server.requests[self.path] += 1
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(_page(self.path, self.server.count).encode())

    def log_message(self, *_: Any) -> None:
        pass


def _memory(installation: Installation) -> int:
    """Of the web process and the workers, with shared pages counted once. It needs Linux."""
    own = (service for name, service in installation.services.items() if name not in ("postgres", "redis"))
    total = 0
    for pid in (pid for service in own for pid in service.family()):
        with suppress(OSError, IndexError):
            total += 1024 * int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total


def run(mode: str, count: int) -> bool:
    shop, rows = _Shop(count), list(map(product, range(count)))
    threading.Thread(target=shop.serve_forever, daemon=True).start()
    with shop, Installation(mode) as installation:
        installation.start_workers(learners=1)
        time.sleep(_START_SECONDS)
        idle = _memory(installation)
        source = {"url": f"http://127.0.0.1:{shop.server_port}/list/1", "max_pages": 100}
        new = {"name": "Shop", "columns": COLUMNS, "examples": rows[:3], "sources": [source], "details": True}
        project, started = installation.api("POST", "", new), time.monotonic()
        peak, is_killed = 0, False
        while installation.api("GET", f"/{project['id']}/runs/{project['run']}")["is_active"]:
            if not is_killed and len(shop.requests) > count / 2:
                kill_workers(installation, "fetch")
                is_killed = True
            if time.monotonic() > started + _PATIENCE_SECONDS:
                raise TimeoutError
            peak = max(peak, _memory(installation))
            time.sleep(0.25)
        table = installation.request("GET", f"/api/projects/{project['id']}/table.csv").decode("utf-8-sig")
        shop.shutdown()
    read = list(csv.reader(io.StringIO(table)))[1:]
    whole, twice = sum(row in rows for row in read), shop.requests.total() - len(shop.requests)
    print(
        f"{mode}: {whole:,} whole rows of {len(read):,}, for {count:,} products; "
        f"{len(shop.requests):,} pages, {twice} fetched twice; "
        f"{peak / 1e6:,.0f} MB at most, {idle / 1e6:,.0f} before; {time.monotonic() - started:.0f} s"
    )
    return (
        is_killed
        and sorted(read) == sorted(rows)
        and twice <= 1
        and peak - idle * (mode == "team") < _MAX_BYTES
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--mode", choices=MODES, action="append")
    parser.add_argument("--products", type=int, default=1000)
    arguments = parser.parse_args()
    results = [run(mode, arguments.products) for mode in arguments.mode or MODES]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
