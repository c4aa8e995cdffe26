"""Deals out the faults in turn, and times how long each killed job takes to resume."""

import os
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Self

from celery import Celery

from benchmarks.servers.installation import Installation


def kill_workers(installation: Installation, queue: str) -> None:
    """The processes that hold jobs. Their parent replaces them."""
    for child in installation.services[queue if installation.mode == "team" else "web"].children():
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)


class Saboteur:
    def __init__(self, installation: Installation, random: Random, lease: int) -> None:
        self._installation, self._random, self._lease = installation, random, lease
        self.counts = Counter[str]()
        self.resumptions: list[float] = []
        self._killed: dict[tuple[int, int], float] = {}
        self._stopped, self._thread = threading.Event(), threading.Thread(target=self._strike_until_stopped)
        self._error: BaseException | None = None
        self._faults: dict[str, Callable[[], None]] = {
            "learn worker killed": partial(self._kill, "learn"),
            "web restarted": partial(self._restart, "web"),
            "tasks repeated": self._repeat_tasks,
            "fetch worker killed": partial(self._kill, "fetch"),
        }
        if installation.mode == "team":
            names = {"redis": "Redis", "postgres": "PostgreSQL", "learn": "whole learn service"}
            self._faults |= {f"{label} restarted": partial(self._restart, n) for n, label in names.items()}

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._thread.join()
        if self._error:
            raise self._error
        self._note_resumptions()

    def _strike_until_stopped(self) -> None:
        try:
            while True:
                for name, fault in self._faults.items():
                    self._wait(self._random.uniform(0.1, 0.4) * self._lease)
                    if self._stopped.is_set():
                        return
                    fault()
                    self.counts[name] += 1
        except BaseException as error:
            self._error = error

    def _wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end and not self._stopped.wait(0.2):
            self._note_resumptions()

    def _running(self, queue: str = "") -> set[tuple[int, int]]:
        kind = {"": "", "learn": " AND kind = 'learn'", "fetch": " AND kind <> 'learn'"}[queue]
        return set(
            self._installation.query(f"SELECT id, attempts FROM jobs_job WHERE state = 'running'{kind}")
        )

    def _note_resumptions(self) -> None:
        waiting = set(self._installation.query("SELECT id, attempts FROM jobs_job WHERE state <> 'ended'"))
        for attempt in self._killed.keys() - waiting:
            self.resumptions.append(time.monotonic() - self._killed.pop(attempt))

    def _await_victims(self, queue: str) -> set[tuple[int, int]]:
        """A fault that meets no live job would show little."""
        end = time.monotonic() + self._lease
        while not (found := self._running(queue) - self._killed.keys()) and time.monotonic() < end:
            self._note_resumptions()
            if self._stopped.wait(0.03):
                break
        return found

    def _kill(self, queue: str) -> None:
        self._await_victims(queue)
        kill_workers(self._installation, queue)
        for attempt in self._running(queue if self._installation.mode == "team" else ""):
            self._killed.setdefault(attempt, time.monotonic())

    def _restart(self, name: str) -> None:
        self._await_victims("")
        self._installation.services[name].kill()
        if name == "learn" or self._installation.mode == "embedded":
            for attempt in self._running("learn" if name == "learn" else ""):
                self._killed.setdefault(attempt, time.monotonic())
        time.sleep(self._random.uniform(0, 0.1) * self._lease)
        self._installation.start(name)

    def _repeat_tasks(self) -> None:
        """Every job of late, whatever its state."""
        jobs = self._installation.query("SELECT id, kind FROM jobs_job ORDER BY id DESC LIMIT 20")
        if self._installation.mode == "embedded":
            calls = "\n".join(f"app.tasks['webextract.{kind}']({job})" for job, kind in jobs)
            self._installation.shell(f"from webextract.jobs.tasks import app\n{calls}")
            return
        with Celery(broker=self._installation.env["WEBEXTRACT_BROKER_URL"], set_as_current=False) as app:
            for job, kind in jobs * 2:
                app.send_task(f"webextract.{kind}", [job], queue="learn" if kind == "learn" else "fetch")
