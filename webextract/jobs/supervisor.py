"""Keeps the embedded worker running in a child process, where training cannot slow the pages."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import django

CHECK_SECONDS = 1.0

logger = logging.getLogger(__name__)


@contextmanager
def embedded_worker() -> Iterator[None]:
    stopped = threading.Event()
    thread = threading.Thread(target=_supervise, args=[stopped], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _supervise(stopped: threading.Event) -> None:
    # -P keeps the current folder's files from shadowing modules; a new session keeps Ctrl+C away.
    command = [sys.executable, "-P", "-m", __name__]
    while not stopped.is_set():
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
            while not stopped.wait(CHECK_SECONDS):
                if child.poll() is not None:
                    logger.warning("The worker ended with status %d; starting another.", child.returncode)
                    break
            child.kill()


def _exit_with_parent() -> None:
    # On Windows, NumPy's libraries look at standard input as they load, and would wait for a pending read.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def watch() -> None:
        # The parent never writes, so this returns when its end of the pipe closes, even by SIGKILL.
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    _exit_with_parent()
    django.setup()

    from webextract.jobs.embedded import work

    work()
