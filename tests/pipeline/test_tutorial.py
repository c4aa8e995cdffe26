"""Runs the tutorial's commands in a copy of its pages, and compares what they print with what it shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
JOBS = dict(job.split("\n", 1) for job in (ROOT / "docs/tutorial.md").read_text("utf-8").split("\n## ")[1:])


@pytest.mark.parametrize("job", JOBS)
def test_a_job_prints_what_the_tutorial_shows(job, tmp_path):
    for pages in ("docs/tutorial", "webextract/projects/sample"):
        shutil.copytree(ROOT / pages, tmp_path / pages)
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LC_ALL": "C.UTF-8",
    }
    shown = "".join(re.findall(r"```console\n(.*?)```", JOBS[job], re.DOTALL))
    (change, _), *steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", shown, re.MULTILINE)

    assert steps
    for command, output in steps:
        printed = subprocess.check_output(
            f"{change} && {command}", shell=True, cwd=tmp_path, env=env, text=True
        )
        assert re.fullmatch(re.escape(output).replace(re.escape("…\n"), r"(?:.*\n)+"), printed), printed
