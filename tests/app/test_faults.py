"""The fault script, with few jobs and a short lease."""

import math

import pytest

from benchmarks.faults.__main__ import run_mode
from tests.support.processes import find_program


@pytest.mark.parametrize("mode", ["embedded", "team"])
def test_nothing_is_lost_under_faults(mode):
    for program in ("ps", "redis-server", "initdb") if mode == "team" else ("ps",):
        find_program(program)
    # How soon a job resumes depends on the load, so only the benchmark judges it. One that never does hangs.
    assert run_mode(mode, jobs=12, minutes=8, lease=6, seed=0, resumes_within=math.inf) == []
