"""WebExtract in either mode. The team's runs the commands of docker-compose.yml, and has accounts."""

import json
import os
import re
import secrets
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Self

import psycopg

from benchmarks.servers.services import Service, free_port, is_listening, postgresql, redis, wait_for

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"
MODES = ("embedded", "team")

_NEW_TOKEN = """
from django.contrib.auth.models import User
from webextract.accounts.tokens import create_token
print(create_token(User.objects.create_user("tester"), "benchmark"))
"""
_NEW_SESSION = """
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="tester"))
print(client.session.session_key)
"""


class RefusedError(Exception):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"{status}: {body[:300]!r}")
        self.status = status


class Installation:
    """Only the database and the web process are started. `settings` are WEBEXTRACT_* variables."""

    def __init__(self, mode: str, *, has_accounts: bool = False, **settings: object) -> None:
        self.mode, self.port, self.token = mode, free_port(), ""
        self.url = f"http://127.0.0.1:{self.port}"
        self.services: dict[str, Service] = {}
        self._exits, self._settings = ExitStack(), settings
        if has_accounts or mode == "team":
            self._settings = {"URL": self.url, "SECRET_KEY": secrets.token_hex(32)} | settings

    def __enter__(self) -> Self:
        with ExitStack() as self._exits:
            self.folder = self._new_folder()
            self.log = self._exits.enter_context((self.folder / "log").open("ab"))
            own = {"DATA_DIR": self.folder / "data", "ALLOWED_NETWORKS": "127.0.0.1/32", "HOST_INTERVAL": 0}
            own |= self._team_settings() if self.mode == "team" else {}
            self.env = {name: value for name, value in os.environ.items() if "WEBEXTRACT_" not in name}
            self.env |= {f"WEBEXTRACT_{name}": str(value) for name, value in (own | self._settings).items()}
            self.env["DJANGO_SETTINGS_MODULE"] = "webextract.settings"
            self._exits.callback(self._kill_all)
            if self.mode == "team":
                self.start("postgres")
                subprocess.run(self._command("migrate"), env=self.env, check=True, stdout=self.log)
                self.token = self.shell(_NEW_TOKEN).strip()
            self.start("web")
            self._exits = self._exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def _kill_all(self) -> None:
        for service in reversed(self.services.values()):
            service.kill()

    def _new_folder(self) -> Path:
        return Path(self._exits.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def _team_settings(self) -> dict[str, Any]:
        broker_port = free_port()
        self.services["postgres"], database = postgresql(self._new_folder(), free_port())
        self.services["redis"] = redis(broker_port)
        return {
            "DATABASE_URL": database,
            "BROKER_URL": f"redis://127.0.0.1:{broker_port}/0",
            "USER_REQUESTS": 1_000_000,
        }

    def _command(self, service: str) -> list[str]:
        pattern = rf"^  {service}:\n(?:    .*\n)*?    command: (.*)"
        (line,) = re.findall(pattern, COMPOSE_FILE.read_text(), re.MULTILINE)
        program, *arguments = line.replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.port)).split()
        return [str(Path(sys.executable).with_name(program)), *arguments]

    def start(self, name: str, *options: str) -> Service:
        if name not in self.services:
            self.services[name] = Service(
                [*self._command(name), *options],
                lambda: name != "web" or is_listening(self.port),
                env=self.env,
                cwd=self.folder,
                stdout=self.log,
                stderr=self.log,
            )
        self.services[name].start()
        return self.services[name]

    def start_workers(self, learners: int = 2) -> None:
        if self.mode == "team":
            self.start("redis")
            self.start("fetch", "--concurrency", "3", "--hostname", "fetch")
            self.start("learn", "--concurrency", str(learners), "--hostname", "learn")
            self.start("beat")

    def shell(self, script: str) -> str:
        command = [sys.executable, "-m", "django", "shell", "-v0", "-c", script]
        return subprocess.check_output(command, env=self.env, text=True)

    def query(self, statement: str) -> list[tuple[Any, ...]]:
        if url := self.env.get("WEBEXTRACT_DATABASE_URL"):
            with psycopg.connect(url) as connection:
                return connection.execute(statement).fetchall()
        with closing(sqlite3.connect(self.folder / "data/webextract.sqlite3", timeout=60)) as file:
            return file.execute(statement).fetchall()

    def session_cookie(self) -> str:
        """For the pages, which take no token."""
        return f"webextract_session={self.shell(_NEW_SESSION).strip()}" if self.token else ""

    def request(self, method: str, path: str, body: Any = None, **headers: str) -> bytes:
        """Raises RefusedError, or OSError or HTTPException if no whole answer comes."""
        headers |= {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"}
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            if response.status >= 300:
                raise RefusedError(response.status, response.read())
            return response.read()
        finally:
            connection.close()

    def api(self, method: str, path: str, body: Any = None) -> Any:
        return json.loads(self.request(method, f"/api/projects{path}", body) or b"null")

    def finished_run(self, project: int, run: int) -> dict[str, Any]:
        def finished() -> dict[str, Any]:
            found = self.api("GET", f"/{project}/runs/{run}")
            return {} if found["is_active"] else dict(found)

        return wait_for(finished, f"run {run}")
