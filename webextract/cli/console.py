"""Messages, output and exit statuses, with no traceback."""

import os
import re
import sys
from collections.abc import Callable

from extraction.errors import InputError
from extraction.types import Stage

DONE = 0
NO_TABLE = 1
WRONG_CALL = 2
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def guarded(job: Callable[[], int]) -> int:
    """Do the job and return the exit status."""
    try:
        return job()
    except InputError as error:
        say(f"error: {error}")
        return WRONG_CALL
    except BrokenPipeError:
        return PIPE_CLOSED
    except KeyboardInterrupt:
        say("Interrupted.")
        return INTERRUPTED
    except MemoryError:
        say("error: There is not enough memory. Try fewer or smaller sources.")
        return NO_TABLE
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        say(f"error: WebExtract failed unexpectedly ({error!r}). For details, set PYTHONDEVMODE=1.")
        return NO_TABLE


def print_bytes(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except OSError:
        _discard(sys.stdout.fileno())
        raise


def show_progress(stage: Stage, message: str) -> None:
    say(message)


def say(message: str) -> None:
    # Messages quote pages, whose control characters must not drive the terminal.
    try:
        print(_CONTROL.sub("\ufffd", message), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr.fileno())


def _discard(descriptor: int) -> None:
    """Python flushes the standard streams at exit, and would complain of one that has failed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
