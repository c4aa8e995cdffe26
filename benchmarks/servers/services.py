"""Programs that can be started, killed and started again."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

Value = TypeVar("Value")

PATIENCE_SECONDS = 240
"""Only a failure waits this long. It leaves a slow machine time to compile the kernels."""


class MissingProgramError(Exception):
    pass


def wait_for(condition: Callable[[], Value], what: str, seconds: float = PATIENCE_SECONDS) -> Value:
    """Returns the first true value that `condition()` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.1)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_program(*names: str) -> str:
    postgresql = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], *map(str, postgresql)])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    raise MissingProgramError(f"{names[0]} is not installed")


def _children_of(pid: int) -> list[int]:
    command = [find_program("ps"), "-o", "pid=", "--ppid", str(pid)]
    return list(map(int, subprocess.run(command, capture_output=True).stdout.split()))


class Service:
    """A command in a process group of its own."""

    def __init__(
        self,
        command: Sequence[str | Path],
        is_ready: Callable[[], bool] = lambda: True,
        stop_signal: int = signal.SIGKILL,
        **options: Any,
    ) -> None:
        self._command, self._is_ready, self._options = command, is_ready, options
        self._stop_signal = stop_signal
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        process = self.process = subprocess.Popen(self._command, start_new_session=True, **self._options)
        wait_for(lambda: self._is_ready() or process.poll() is not None, f"{self._command} to start")
        if process.returncode:
            raise RuntimeError(f"{self._command} ended with status {process.returncode}")

    def children(self) -> list[int]:
        assert self.process
        return _children_of(self.process.pid)

    def family(self) -> list[int]:
        """It, and all that it started."""
        assert self.process
        found = [self.process.pid]
        for pid in found:
            found += _children_of(pid)
        return found

    def kill(self) -> None:
        if process := self.process:
            process.send_signal(self._stop_signal)
            process.wait()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        self.process = None


def redis(port: int) -> Service:
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Service(command, lambda: is_listening(port), stdout=subprocess.DEVNULL)


def postgresql(folder: Path, port: int) -> tuple[Service, str]:
    """With the URL of its empty database. Killing it is a crash: it recovers at the next start."""
    programs = Path(find_program("initdb")).resolve().parent
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        shutil.chown(folder, user)
    options: dict[str, Any] = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
    cluster = ["--no-sync", "--no-locale", "--encoding=UTF8", "--auth=trust", "--username=webextract"]
    subprocess.run([programs / "initdb", "-D", folder, *cluster], check=True, **options)
    address = ["-h", "127.0.0.1", "-p", str(port)]
    service = Service(
        [programs / "postgres", "-D", folder, *address, "-k", folder, "-F"],
        lambda: subprocess.run([programs / "pg_isready", "--quiet", *address]).returncode == 0,
        signal.SIGQUIT,
        stderr=subprocess.DEVNULL,
        **options,
    )
    return service, f"postgresql://webextract@127.0.0.1:{port}/postgres"
