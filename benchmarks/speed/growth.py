"""How the time of `webextract extract` grows with a table's columns and with its records, start-up aside.

    python -m benchmarks.speed.growth

The start-up is the time of the same job on a few records.
"""

import tempfile
from pathlib import Path

from benchmarks.speed.plain_table import write_table
from benchmarks.speed.process import prepare, seconds_of

_FEW = 8
_JOBS = {
    "30 columns against 3, on two sources of 1,000 records": ((1_000, 3, 2), (1_000, 30, 2)),
    "50,000 records against 5,000, on one page of 3 columns": ((5_000, 3, 1), (50_000, 3, 1)),
}
"""The records, columns and sources of the small job, and of the large one."""


def _seconds(records: int, columns: int, sources: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        return seconds_of(
            "-m", "webextract", "extract", *write_table(Path(scratch), records, columns, sources)
        )


def main() -> None:
    prepare()
    for name, (small, large) in _JOBS.items():
        start = min(_seconds(_FEW, *small[1:]) for _ in range(2))
        before, long, after = (_seconds(*job) - start for job in (small, large, small))
        short = (before + after) / 2
        print(f"{name}: {long:.1f} s against {short:.1f} s: {long / short:.1f}")


if __name__ == "__main__":
    main()
