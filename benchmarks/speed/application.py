"""The running application: a correction against the first run, two workers against one, and pages under load.

    python -m benchmarks.speed.application CORPUS [correction] [large] [throughput] [latency] [--mode MODE]

Pages are pasted, so nothing is fetched. Times are those of the runs as the server records them.
"""

import argparse
import csv
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from statistics import mean, median, quantiles
from typing import Any

from celery import Celery

from benchmarks.corpus import Trial
from benchmarks.servers.installation import MODES, Installation
from benchmarks.servers.services import wait_for
from benchmarks.speed.plain_table import write_table

_CORRECTIONS = 3
_LARGE = 50_000
_QUEUES, _WORKERS, _ROUNDS = ("fetch", "learn"), ["one@here", "two@here"], 2
_PARSING = "SELECT id FROM jobs_job WHERE kind = 'fetch' AND state <> 'ended'"
_CLIENTS, _PAUSE, _SECONDS, _TURNS = 20, 2.0, 12, 2


def start(installation: Installation, trial: Trial) -> dict[str, Any]:
    sources = [{"name": page.name, "text": page.read_text(errors="replace")} for page in trial.task.pages]
    examples = {"columns": trial.examples.columns, "examples": trial.examples.rows}
    return dict(installation.api("POST", "", {"name": trial.folder.name, **examples, "sources": sources}))


def times_of(installation: Installation, project: int, run: int) -> tuple[float, float]:
    found = installation.finished_run(project, run)
    assert found["state"] == "done", found["notes"]
    asked, finished = (
        datetime.fromisoformat(found[key]).timestamp() for key in ("created_at", "finished_at")
    )
    return asked, finished


def seconds_of(installation: Installation, project: int, run: int) -> float:
    asked, finished = times_of(installation, project, run)
    return finished - asked


def warm_up(installation: Installation, trial: Trial, learners: int) -> None:
    installation.start_workers(learners)
    for project in [start(installation, trial) for _ in range(learners)]:
        seconds_of(installation, project["id"], project["run"])


def correction(trials: list[Trial], mode: str) -> None:
    """Each correction answers the review queue's first question, and so teaches the reranker."""
    with Installation(mode) as installation:
        warm_up(installation, trials[3], 2 if mode == "team" else 1)
        ratios, stored = [], []
        for trial in trials:
            project = start(installation, trial)
            first = seconds_of(installation, project["id"], project["run"])
            path, later = f"/{project['id']}", []
            for _ in range(_CORRECTIONS):
                record = next(
                    each for each in installation.api("GET", f"{path}/questions")["items"] if each["cells"]
                )
                made = installation.api(
                    "POST", f"{path}/corrections", {"kind": "accept", "record": record["id"]}
                )
                later.append(seconds_of(installation, project["id"], made["run"]["id"]))
            ratios.append([seconds / first for seconds in later])
            stored.append(first)
            print(
                f"{trial.folder.name:24} {first:5.2f} s, then",
                *(f"{r:.2f}" for r in ratios[-1]),
                "of that",
                flush=True,
            )
        means = list(map(mean, ratios))
        print(f"Correction: mean {mean(means):.2f}, worst {max(means):.2f}; a first {mean(stored):.1f} s")


def large_table(trial: Trial, mode: str) -> None:
    """Each kind of correction on a plain table, from the request to the refreshed page."""
    with Installation(mode) as installation, tempfile.TemporaryDirectory() as scratch:
        warm_up(installation, trial, 1)
        cookie, (_, seeds, *_, page) = installation.session_cookie(), write_table(Path(scratch), _LARGE, 3)
        names, *rows = csv.reader(Path(seeds).read_text(encoding="utf-8-sig").splitlines())
        sources = [{"name": "table", "text": Path(page).read_text(encoding="utf-8")}]
        project = installation.api(
            "POST", "", {"name": "Large", "columns": names, "examples": rows, "sources": sources}
        )

        def seconds_to_page(run: int) -> float:
            seconds, asked = seconds_of(installation, project["id"], run), time.monotonic()
            installation.request("GET", f"/projects/{project['id']}/", Cookie=cookie)
            return seconds + time.monotonic() - asked

        first, path = seconds_to_page(project["run"]), f"/{project['id']}"
        for number, kind in enumerate(("override", "confirm", "reject"), 5):
            record = installation.api("GET", f"{path}/records")["items"][number]
            said = {"record": record["id"]} if kind == "reject" else {"row": record["row"]}
            said |= {"column": names[1], "value": "Typed"} if kind == "override" else {}
            made = installation.api("POST", f"{path}/corrections", {"kind": kind, **said})
            seconds = seconds_to_page(made["run"]["id"])
            print(f"{kind} in {_LARGE:,} rows: {seconds:.1f} s against {first:.1f} s: {seconds / first:.2f}")


def throughput(trials: list[Trial]) -> None:
    """A worker is one process that parses and learns. The order 1, 2, 2, 1 cancels a drift of the machine."""
    seconds = {1: 0.0, 2: 0.0}
    with Installation("team") as installation:
        installation.start("redis")
        for service, name in zip(_QUEUES, _WORKERS, strict=True):
            installation.start(service, "--concurrency", "1", "--hostname", name, "--queues", "fetch,learn")
        with Celery(broker=installation.env["WEBEXTRACT_BROKER_URL"], set_as_current=False) as app:
            wait_for(lambda: len(app.control.ping() or ()) == len(_WORKERS), "the workers")
            _time_batch(installation, app, trials[:4], 2)
            for count in (1, 2, 2, 1) * _ROUNDS:
                taken = _time_batch(installation, app, trials, count)
                seconds[count] += taken
                print(f"{len(trials)} projects on {count}: {taken:.1f} s", flush=True)
        size = installation.shell("from webextract.web.admin.storage import *; print(database_bytes())")
        megabytes = int(size) / installation.api("GET", "")["count"] / 1e6
    print(
        f"Two workers: {seconds[1] / seconds[2]:.2f} times the throughput; a project takes one worker "
        f"{seconds[1] / (2 * _ROUNDS * len(trials)):.1f} s, and the database {megabytes:.1f} MB"
    )


def _time_batch(installation: Installation, app: Celery, trials: list[Trial], workers: int) -> float:
    """The clock starts when the whole batch is waiting."""
    for queue in _QUEUES:
        app.control.cancel_consumer(queue, destination=_WORKERS, reply=True)
    batch = [start(installation, trial) for trial in trials]
    began = time.time()
    for queue in _QUEUES:
        app.control.add_consumer(queue, destination=_WORKERS[:workers])
    while installation.query("SELECT id FROM jobs_job WHERE state <> 'ended'"):
        time.sleep(2)
    return max(times_of(installation, project["id"], project["run"])[1] for project in batch) - began


def latency(trials: list[Trial], mode: str) -> None:
    """Each client loads a table page every two seconds. The idle and the busy turns alternate."""
    with Installation(mode) as installation:
        warm_up(installation, trials[0], 1)
        cookie = installation.session_cookie()

        def browse(number: int) -> list[float]:
            times, begin = [], time.monotonic() + number * _PAUSE / _CLIENTS
            for visit in range(int(_SECONDS / _PAUSE)):
                time.sleep(max(begin + visit * _PAUSE - time.monotonic(), 0))
                asked = time.monotonic()
                installation.request("GET", "/projects/1/", Cookie=cookie)
                times.append(time.monotonic() - asked)
            return times

        found: dict[bool, list[float]] = {False: [], True: []}
        with ThreadPoolExecutor(_CLIENTS) as pool:
            for is_busy in (False, True) * _TURNS:
                jobs = [start(installation, trials[9]) for _ in range(10 * is_busy)]
                wait_for(lambda: not installation.query(_PARSING), "the pages to be parsed")
                found[is_busy] += [each for times in pool.map(browse, range(_CLIENTS)) for each in times]
                assert not jobs or installation.api("GET", f"/{jobs[-1]['id']}")["state"] != "done"
                for job in reversed(jobs):
                    installation.api("DELETE", f"/{job['id']}")
                idle = start(installation, trials[10])
                seconds_of(installation, idle["id"], idle["run"])
    idle_95, busy_95 = (quantiles(found[is_busy], n=20)[-1] for is_busy in (False, True))
    print(
        f"Table page: median {1000 * median(found[False]):.0f} ms; 95th percentile {1000 * idle_95:.0f} ms, "
        f"and {1000 * busy_95:.0f} ms while a job trains: {busy_95 / idle_95:.2f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", default=["correction", "large", "throughput", "latency"])
    parser.add_argument("--mode", choices=MODES, default="embedded", help="throughput is always the team's")
    args = parser.parse_args()
    trials = [Trial(args.corpus, folder, 0) for folder in sorted((args.corpus / "lists").iterdir())]
    if "correction" in args.parts:
        correction(trials, args.mode)
    if "large" in args.parts:
        large_table(trials[3], args.mode)
    if "throughput" in args.parts:
        throughput(trials)
    if "latency" in args.parts:
        latency(trials, args.mode)


if __name__ == "__main__":
    main()
