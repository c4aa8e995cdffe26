"""Someone who makes a project and corrects it, and who knows what its table must be at each moment."""

import time
from http.client import HTTPException
from typing import Any

from benchmarks.faults.shop import COLUMNS, SOURCES, Shop, Table, things_of
from benchmarks.servers.installation import Installation, RefusedError

CRASHED = "The worker stopped 3 times"


class User:
    def __init__(self, installation: Installation, shop: Shop, number: int, deadline: float) -> None:
        self._installation, self._shop, self._number, self._deadline = installation, shop, number, deadline
        self.expected = things_of(number)
        self.path, self.runs, self.failures = "", 0, 0
        self.corrections: list[int] = []
        """Those that were acknowledged."""
        self._shown: Table | None = None

    def work(self, runs: int) -> list[str]:
        """What went wrong."""
        try:
            self.create(*SOURCES[self._number % len(SOURCES)])
            self._see_through()
            for row in range(10, 10 + runs - 1):
                self._correct(row)
                self._see_through()
        except (AssertionError, RefusedError) as error:
            return [f"Project {self._number}: {error}"]
        return []

    def ask(self, method: str, path: str, body: Any = None) -> Any:
        """A read is repeated until it is answered. A change gives None if its fate is unknown."""
        while True:
            assert time.monotonic() < self._deadline, "time ran out, so a run hangs"
            try:
                return self._installation.api(method, path, body)
            except RefusedError as error:
                if error.status != 503:
                    raise
            except (OSError, HTTPException):
                pass
            time.sleep(0.3)
            if method != "GET":
                return None

    def create(self, *pages: str) -> None:
        name = f"Project-{self._number}-"
        sources = [self._shop.source(page if page == "stall" else f"{self._number}/{page}") for page in pages]
        new: dict[str, Any] = {
            "name": name,
            "columns": COLUMNS,
            "examples": self.expected[:3],
            "sources": sources,
        }
        new["details"] = "links" in pages
        while not (found := self.ask("GET", f"?q={name}")["items"]):
            self.ask("POST", "", new)
        self.path = f"/{found[0]['id']}"

    def _correct(self, position: int) -> None:
        value = self.expected[position][2] = str(3000 + position)
        while not any(
            c["values"] == {"Year": value} for c in self.ask("GET", f"{self.path}/corrections")["items"]
        ):
            row = self.ask("GET", f"{self.path}/rows")["items"][position]["id"]
            new = {"kind": "override", "row": row, "column": "Year", "value": value}
            if answer := self.ask("POST", f"{self.path}/corrections", new):
                self.corrections.append(answer["correction"])
                return

    def finished_run(self) -> Any:
        while self.ask("GET", self.path)["state"] in ("queued", "running"):
            if self._shown:
                assert self.table() in (self._shown, self.expected), "the last table was not on show"
            time.sleep(0.3)
        return self.ask("GET", f"{self.path}/runs/{self.ask('GET', self.path)['run']}")

    def _see_through(self) -> None:
        """Until the table is right. A job that is killed three times may fail, and is then run again."""
        while True:
            run, self.runs = self.finished_run(), self.runs + 1
            causes = [*run["notes"], *(source["error"] for source in run["sources"])]
            if not any(CRASHED in cause for cause in causes):
                break
            self.failures += 1
            if self._shown:
                assert self.table() == self._shown, "the last table was not on show after a failure"
            self.ask("POST", f"{self.path}/runs")
        self._shown = self.table()
        assert self._shown == self.expected, (
            f"run {run['id']} ended {run['state']} with a wrong table: {causes}"
        )

    def table(self) -> Table:
        rows = self.ask("GET", f"{self.path}/rows")["items"]
        return [[cell["value"] for cell in row["cells"].values()] for row in rows]
