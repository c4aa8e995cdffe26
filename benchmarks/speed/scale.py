"""`webextract extract` on 50 made-up sources of 200 records, and of 2,000: time, memory and accuracy.

    python -m benchmarks.speed.scale CORPUS [--records N N]

The sources overlap, and differ in layout, spelling and missing values. The corpus gives only its scorer.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.corpus import scorer
from benchmarks.synthetic import write_task
from extraction.formats import write_csv

_SOURCES = 50
_SEED = 7


def measure(corpus: Path, records: int, folder: Path) -> float:
    write_task(folder, _SEED, _SOURCES, records)
    task = scorer(corpus).Task.read(folder)
    seeds = dict(task.draw_seeds(3, 0))
    rows = [[row[column] for column in task.columns] for row in seeds.values()]
    (folder / "seeds.csv").write_bytes(write_csv(task.columns, rows, for_spreadsheet=False))
    files: list[str | Path] = [
        "--seeds",
        folder / "seeds.csv",
        "--output",
        folder / "table.json",
        *task.pages,
    ]
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen([sys.executable, "-m", "webextract", "extract", *files], stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    table = json.loads((folder / "table.json").read_bytes())
    seconds, found = usage.ru_utime + usage.ru_stime, sum(len(each["records"]) for each in table["sources"])
    field_f1 = mean(scorer(corpus).score(task, seeds, table)[0])
    print(
        f"{found:,} records: {seconds:.0f} s, {usage.ru_maxrss * 1024 / 1e9:.2f} GB, field F1 {field_f1:.1f}",
        flush=True,
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--records", type=int, nargs=2, default=(200, 2000))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(args.corpus, n, Path(scratch, str(n))) for n in args.records)
    print(f"{large / small:.1f} times the time")


if __name__ == "__main__":
    main()
