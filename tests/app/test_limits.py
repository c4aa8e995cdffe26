"""Hostile input ends in a table or a named cause, under a cap on memory and time."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from extraction import InputError
from tests.support.hostile import CASES
from tests.support.pages import BOOKS, bullets, run

EXPECTED = {
    "endless": "10 MB",
    "dripping": "3 seconds",
    "inflating": "10 MB",
    "redirect loop": "in a loop",
    "refused redirect": "not a public address",
    "deep": "3 rows.",
    "too deep": "over 10,000 deep",
    "too many elements": "300,000 elements",
    "huge colspan": "3 rows.",
    "huge spans": "1,000,000 cells",
    "one line": "600 words at most",
    "too many words": "1,000,000 words",
    "one word": "3 rows.",
    "long entry": "3 rows. page.html: A record may have 600 words at most. Longer entries were left out: 1.",
    "NUL": "3 rows.",
    "binary": "binary data",
    "inflating workbook": "20 MB",
    "damaged workbook": "damaged",
    "inflating project": "32 MB",
    "damaged project": "damaged",
}


@pytest.fixture(scope="module")
def outcomes():
    command = [sys.executable, "-m", "tests.support.hostile"]
    done = subprocess.run(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2])
    return dict(map(json.loads, done.stdout.splitlines()))


@pytest.mark.parametrize("name", CASES)
def test_it_is_read_or_refused_by_name(outcomes, name):
    assert EXPECTED[name] in outcomes.get(name, "The process ended before this.")


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("limits.MAX_RUN_WORDS", "9 words together"),
        ("limits.MAX_RECORDS", "9 records together"),
    ],
)
def test_a_run_too_large_is_refused_before_training(monkeypatch, limit, cause):
    monkeypatch.setattr(f"extraction.{limit}", 9)
    monkeypatch.delattr("extraction.training.objective.minimize")
    with pytest.raises(InputError, match=cause):
        run(bullets(BOOKS))
