"""Feeds damaged input to the parsers that this project wrote. Each must read it, or refuse it by name.

    python -m benchmarks.fuzzing [--rounds 5000] [--seed 0] [PARSER...]

A round damages a good input in a few places. The exit status is 1 after a crash or a hang.
"""

import argparse
import io
import json
import os
import signal
import sys
import tempfile
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cache
from random import Random
from typing import Any

import django
import xlsxwriter
from django.core.management import call_command
from django.db import transaction

from extraction import Examples, Snapshot, apply, extract
from extraction.errors import InputError
from extraction.formats import read_examples
from extraction.rules import parse_rules
from extraction.types import FORMATS, VALUE_TYPES
from extraction.values.formats import type_values
from extraction.values.inference import infer_type
from extraction.values.order import sort_key
from extraction.values.parse import Context

_HANG_SECONDS = 20
"""Of processor time, for one round."""
_COLUMNS = ("title", "author", "year")
_BOOKS = [(f"Tale {name}", f"Ann {name[::-1].title()}", str(1900 + n)) for n, name in enumerate(
    ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak")
)]  # fmt: skip
_PAGES = {
    "list": "<ul>" + "".join('<li><a href="/{2}">{0}</a> by {1} ({2})'.format(*book) for book in _BOOKS),
    "table": "<table>" + "".join("<tr><td>{2}<td>{0}<td>{1}".format(*book) for book in _BOOKS[1:]),
}
_RULES = (
    'soft 2.5 on "list": title has 1 to 12 words',
    "if author appears then not (record starts with year or year is a date)",
    "at most 1 of (year appears, author comes before title)",
    'for every word: if word is "by" then next word is in author',
    "year matches /(19|20)[0-9]{2}/",
    'soft: author is one of "Austen", "Brontë"',
    "for at least 2 fields: field appears",
)
_VALUES = (
    "$1,299.00", "-0,25 €", "1.2K", "12 kg", "(45%)", "3 days ago", "4 Jan 2031, 6:30 pm CET",
    "2031-01-04T18:30Z", "04/01/31", "2031年1月4日", "23:59:60", "1 234,5", "١٢٣", "1½",
    "Mon 4–6 Feb", "https://a.test/b?c#d",
)  # fmt: skip
_PIECES = (
    *"\0\n\r\t \"'\\/()[]{},;:.-+*%e²½٣\u202e\ufeff\ud7ff𝟗", "9" * 30, "9" * 5000, "(" * 2000, "not " * 1000,
    "0", "00", "1e999", "nan", "(a+)+$", "sep=", "\r\n",
)  # fmt: skip
_JSON_VALUES: tuple[Any, ...] = (
    None,
    True,
    -1,
    0,
    1,
    3,
    2**31,
    2**70,
    0.5,
    -1e308,
    1e308,
    "",
    "\0",
    "x",
    [],
    {},
    [[]],
)


def _damaged_text(text: str, random: Random) -> str:
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(text))
        end = start + random.choice((0, 0, 1, 3, 10))
        copied = text[random.randint(0, len(text)) :][: random.randint(0, 12)]
        text = text[:start] + random.choice((random.choice(_PIECES), copied, "")) + text[end:]
    return text


def _damaged_bytes(body: bytes, random: Random) -> bytes:
    start = random.randrange(len(body))
    return (
        body[:start]
        + random.randbytes(random.randint(0, 4))
        + body[start + random.choice((0, 1, 4, 10**6)) :]
    )


def _damaged_json(body: bytes, random: Random) -> bytes:
    """It stays JSON, so that the checks of its meaning are reached."""
    holder = root = json.loads(body)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(value := holder[key], dict | list) and value and random.random() < 0.9):
            break
        holder = value
    if random.random() < 0.15:
        del holder[key]
    elif isinstance(value, str | list) and random.random() < 0.5:
        holder[key] = _damaged_text(value, random) if isinstance(value, str) else value * 2
    else:
        holder[key] = random.choice(_JSON_VALUES)
    return json.dumps(root).encode()


def _damaged_zip(body: bytes, random: Random) -> bytes:
    if random.random() < 0.2:
        return _damaged_bytes(body, random)
    with zipfile.ZipFile(io.BytesIO(body)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        target = random.choice([name for name in old.namelist() if name.endswith((".json", ".xml"))])
        for name in old.namelist():
            own = old.read(name)
            if name == target and name.endswith(".json"):
                own = _damaged_json(own, random)
            elif name == target:
                own = _damaged_text(own.decode(), random).encode()
            new.writestr(name, own)
    return file.getvalue()


def _rules(random: Random) -> None:
    parse_rules(_damaged_text("\n".join(random.sample(_RULES, 2)), random), _COLUMNS)


@cache
def _workbook() -> bytes:
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate((_COLUMNS, *_BOOKS[:2], ("Tale", 4.5, datetime(2031, 1, 4)))):
            sheet.write_row(
                number, 0, row, book.add_format({"num_format": "d mmm yyyy" if number > 2 else "0"})
            )
    return file.getvalue()


def _examples(random: Random) -> None:
    text = "\n".join(map(random.choice(",;\t").join, (_COLUMNS, *_BOOKS[:3])))
    body = _damaged_text(text, random).encode(random.choice(("utf-8", "utf-16", "cp1252")), "replace")
    kinds = (
        lambda: body,
        lambda: _damaged_bytes(body + b" ", random),
        lambda: _damaged_zip(_workbook(), random),
    )
    read_examples("examples", random.choice(kinds)())


def _types(random: Random) -> None:
    usual = random.choice(_VALUES)
    texts = [usual, *(_damaged_text(usual, random) for _ in range(3))]
    context = Context(
        _damaged_text(random.choice(("en-US", "de", "ja")), random), datetime(2031, 1, 4, tzinfo=UTC)
    )
    for kind in (infer_type(texts[:1], [(texts, context)]), random.choice(VALUE_TYPES[1:])):
        for text, typed in type_values(texts, kind, context, random.choice(("", *FORMATS))).values.items():
            sort_key(kind, text, typed.form, typed.unit)


def _snapshots() -> list[Snapshot]:
    return [Snapshot(name, page.encode(), url=f"https://{name}.test/") for name, page in _PAGES.items()]


@cache
def _model_file() -> bytes:
    examples, file = Examples(_COLUMNS, tuple(_BOOKS[1:4])), io.BytesIO()
    extract(examples, _snapshots(), links=["title"], rules="soft: year is a year", model_file=file)
    apply(file.getvalue(), _snapshots())  # loads the kernels, which is no hang
    return file.getvalue()


def _model(random: Random) -> None:
    """A model that is accepted is applied too, since the kernels check no bounds."""
    apply((_damaged_json if random.random() < 0.95 else _damaged_bytes)(_model_file(), random), _snapshots())


@cache
def _project_file() -> bytes:
    from webextract.projects.editing import Draft, save_project
    from webextract.projects.transfer.archive import write_archive

    with transaction.atomic():
        project = save_project(
            Draft("Tales", Examples(_COLUMNS, tuple(_BOOKS[1:4])), new_uploads=_snapshots())
        )
        year = str(project.columns.get(name="year").pk)
        record = {"source": "list", "text": "Tale Ash by Ann Hsa (1900)", "occurrence": 0, "row": 0}
        for kind in ("override", "reread", "confirm"):
            project.corrections.create(kind=kind, records=[record], values={year: "1900"})
        body = write_archive(project)
        transaction.set_rollback(True)
    return body


def _project(random: Random) -> None:
    """One that is accepted is given a run, and is written again."""
    from webextract.projects.engine_corrections import EngineCorrections
    from webextract.projects.runs import create_run
    from webextract.projects.transfer.archive import import_archive, write_archive

    body = _damaged_zip(_project_file(), random)
    with transaction.atomic():
        project = import_archive(body, with_schedule=True)
        EngineCorrections.of(create_run(project))
        write_archive(project)
        transaction.set_rollback(True)


PARSERS: dict[str, Callable[[Random], None]] = {
    "rules": _rules,
    "examples": _examples,
    "types": _types,
    "model": _model,
    "project": _project,
}


def _hang(*_: object) -> None:
    raise TimeoutError(f"It took over {_HANG_SECONDS} seconds.")


def faults_of(parser: str, seeds: range, outcomes: Counter[str]) -> Iterator[str]:
    """Counts in `outcomes` what was read and what was refused. The project file needs a database."""
    if parser == "model":
        _model_file()
    signal.signal(signal.SIGVTALRM, _hang)
    for seed in seeds:
        signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
        try:
            PARSERS[parser](Random(seed))
            outcomes["read"] += 1
        except InputError:
            outcomes["refused"] += 1
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a Rust library is no Exception
            place = traceback.extract_tb(error.__traceback__)[-1]
            yield f"{parser}, seed {seed}: {error!r:.200} at {place.filename}:{place.lineno}"
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "parsers", nargs="*", metavar="PARSER", default=list(PARSERS), help=", ".join(PARSERS)
    )
    parser.add_argument("--rounds", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    args, faults = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("WEBEXTRACT_DATABASE_URL", None)
        os.environ.update(WEBEXTRACT_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="webextract.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        for name in args.parsers:
            outcomes = Counter[str]()
            for fault in faults_of(name, range(args.seed, args.seed + args.rounds), outcomes):
                print(fault, flush=True)
                faults += 1
            print(f"{name}: {outcomes['read']:,} read, {outcomes['refused']:,} refused", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
