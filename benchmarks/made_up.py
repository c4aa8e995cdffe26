"""Writes made-up tasks of overlapping lists, on which no weights are fitted.

    python -m benchmarks.made_up FOLDER [--count N]
    python -m benchmarks.accuracy CORPUS --tasks FOLDER --draws 1

The tasks in `coined` have made-up words, and those in `real` the names of countries, currencies and the like.
"""

import argparse
from pathlib import Path

from benchmarks.synthetic.locale_data import real_relation
from benchmarks.synthetic.overlapping import coined_relation, write_overlapping_task

_FIRST_SEED = 10_000
"""Beyond those that weights are fitted on."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=60, help="of each kind")
    args = parser.parse_args()
    for kind, relation in (("coined", coined_relation), ("real", real_relation)):
        for number in range(args.count):
            seed = _FIRST_SEED + number + args.count * (kind == "real")
            write_overlapping_task(args.folder / kind / f"{kind}-{number:02}", seed, relation)


if __name__ == "__main__":
    main()
