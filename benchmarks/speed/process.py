"""`webextract extract` as a whole process, against one that only imports the numerical libraries and parses.

    python -m benchmarks.speed.process CORPUS [--repeats N] [--every N]

The two take turns, and their mean times on the clock count: on a machine whose speed swings, the least
times would favour the shorter process.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from benchmarks.corpus import KINDS, Trial, task_folders
from extraction.formats import write_csv

_BASELINE = """
import sys
import numba, numpy, scipy.optimize
from bs4 import BeautifulSoup
for path in sys.argv[1:]:
    BeautifulSoup(open(path, "rb").read(), "lxml")
"""


def seconds_of(*arguments: str | Path, python: str = sys.executable) -> float:
    start = time.perf_counter()
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([python, *arguments], check=True, capture_output=True, env=environment)
    return time.perf_counter() - start


def prepare() -> None:
    # An installation has its bytecode, as the libraries have.
    seconds_of(
        "-m", "compileall", *(Path(__file__).parents[2] / name for name in ("extraction", "webextract"))
    )
    seconds_of("-c", "from extraction.pipeline import warm_up; warm_up()")


def measure(trial: Trial, repeats: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        seeds, pages = Path(folder, "seeds.csv"), trial.task.pages
        seeds.write_bytes(write_csv(trial.examples.columns, trial.examples.rows, for_spreadsheet=False))
        turns = [
            (
                seconds_of("-m", "webextract", "extract", "--seeds", seeds, *pages),
                seconds_of("-c", _BASELINE, *pages),
            )
            for _ in range(repeats)
        ]
    own, baseline = zip(*turns, strict=True)
    return mean(own), mean(baseline)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth task")
    args = parser.parse_args()
    prepare()
    ratios: dict[str, list[float]] = {kind: [] for kind in KINDS[:2]}
    for folder in task_folders(args.corpus)[:: args.every]:
        own, baseline = measure(Trial(args.corpus, folder, 0), args.repeats)
        ratios[folder.parent.name].append(own / baseline)
        print(f"{folder.name:24} {own:5.2f} s against {baseline:5.2f} s: {own / baseline:4.2f}", flush=True)
    for kind, found in ratios.items():
        print(f"{kind.upper():24} mean {mean(found):4.2f}, worst {max(found):4.2f}")


if __name__ == "__main__":
    main()
