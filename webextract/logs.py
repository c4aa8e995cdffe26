"""Puts the run's id on every line that is logged while one of its jobs works."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_label = ContextVar("label", default="")


@contextmanager
def about_run(run_id: int) -> Iterator[None]:
    token = _label.set(f" [run {run_id}]")
    try:
        yield
    finally:
        _label.reset(token)


class RunFilter(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.run = _label.get()
        return True
