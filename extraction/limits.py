"""The most that a run takes. docs/deployment.md lists these."""

from collections.abc import Sequence

from extraction.errors import InputError

MAX_COLUMNS = 30
MAX_COLUMN_NAME_LENGTH = 200
MAX_EXAMPLES = 500
MAX_CELL_LENGTH = 2_000
MAX_SOURCES = 100
MAX_RUN_WORDS = 2_000_000
MAX_RECORDS = 200_000
MAX_MODEL_BYTES = 50_000_000
MAX_PAGES = 100
"""Of one source, its first included."""
MAX_ITEM_PAGES = 5_000
"""Of one folder, ZIP file or file of addresses; and of the pages that one source's records link to."""


def check_words(count: int) -> None:
    if count > MAX_RUN_WORDS:
        raise InputError(f"The sources have more than {MAX_RUN_WORDS:,} words together, which is the limit.")


def check_records(count: int) -> None:
    if count > MAX_RECORDS:
        raise InputError(f"The sources have more than {MAX_RECORDS:,} records together, which is the limit.")


def check_column_limits(names: Sequence[str]) -> None:
    if len(names) > MAX_COLUMNS:
        raise InputError(f"There are {len(names)} columns; the limit is {MAX_COLUMNS}.")
    for number, name in enumerate(names, 1):
        if len(name) > MAX_COLUMN_NAME_LENGTH:
            raise InputError(
                f"Column {number} has a name of over {MAX_COLUMN_NAME_LENGTH} characters, which is the limit."
            )
