"""What each database lacks by itself: a time-out for PostgreSQL, and the case of most letters for SQLite."""

import time
from collections.abc import Callable, Generator
from typing import Any

from django.db.backends.signals import connection_created
from django.db.models import CharField, TextField
from django.db.models.lookups import IContains
from django.dispatch import receiver

SILENT_SECONDS = 5.0
"""A statement may rightly take far longer. After so long, the server is only asked whether it is there."""


@receiver(connection_created)
def prepare(connection: Any, **_: object) -> None:
    own = connection.connection
    if connection.vendor == "sqlite":
        own.create_function("UNICODE_LOWER", 1, lambda text: str(text or "").lower(), deterministic=True)
    else:
        wait = own.wait
        own.wait = lambda steps, *rest, **options: wait(
            _watched(steps, connection, own.pgconn.finish), *rest, **options
        )


def _watched(steps: Generator[Any, Any, Any], connection: Any, close: Callable[[], None]) -> Any:
    """Passes on psycopg's steps of waiting for its socket.

    A frozen server's system still acknowledges every packet, and its own time-outs are frozen with it.
    """
    heard, ready = time.monotonic(), None
    while True:
        try:
            wanted = steps.send(ready)
        except StopIteration as end:
            return end.value
        if ready := (yield wanted):
            heard = time.monotonic()
        elif time.monotonic() - heard > SILENT_SECONDS:
            if _is_frozen(connection):
                close()
                raise connection.Database.OperationalError("The database server has stopped answering.")
            heard = time.monotonic()


def _is_frozen(connection: Any) -> bool:
    """A refusal, as for too many connections, is an answer."""
    psycopg = connection.Database
    try:
        psycopg.connect(**connection.get_connection_params()).close()
    except psycopg.OperationalError as error:
        return isinstance(error, psycopg.errors.ConnectionTimeout)
    return False


@CharField.register_lookup
@TextField.register_lookup
class ContainsInAnyCase(IContains):
    """SQLite's LIKE knows the cases of A to Z alone."""

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        text, parameters = self.process_lhs(compiler, connection)
        return f"INSTR(UNICODE_LOWER({text}), %s) > 0", [*parameters, str(self.rhs).lower()]
