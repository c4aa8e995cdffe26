"""`webextract extract` as a whole process, against other tools on the jobs that they are made for.

    python -m venv RIVALS && RIVALS/bin/pip install pandas lxml autoscraper beautifulsoup4==4.12.3
    python -m benchmarks.speed.rivals CORPUS RIVALS/bin/python [--rows N]

pandas reads a plain table. AutoScraper gets the same examples on each page of `sites`. They need an
environment of their own, since AutoScraper fails with newer versions of BeautifulSoup.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.corpus import task_folders, trials_of
from benchmarks.speed.plain_table import write_table
from benchmarks.speed.process import prepare, seconds_of
from extraction.formats import write_csv

_PANDAS = "import sys, pandas; pandas.read_html(sys.argv[1])[0].to_csv(sys.argv[2])"
_AUTOSCRAPER = """
import csv, sys
from autoscraper import AutoScraper
names, *rows = csv.reader(open(sys.argv[1], encoding="utf-8"))
html, scraper = open(sys.argv[2], encoding="utf-8", errors="replace").read(), AutoScraper()
scraper.build(html=html, wanted_dict={name: list(filter(None, own)) for name, *own in zip(names, *rows)})
print(scraper.get_result_similar(html=html, group_by_alias=True))
"""
_EXTRACT = ("-m", "webextract", "extract")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("python", help="that of the rivals' environment")
    parser.add_argument("--rows", type=int, default=20_000)
    args = parser.parse_args()
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        arguments, seeds, ratios = write_table(Path(scratch), args.rows), Path(scratch, "seeds.csv"), []
        own, rival = 0.0, 0.0
        for _ in range(2):
            own += seconds_of(*_EXTRACT, *arguments) / 2
            rival += (
                seconds_of("-c", _PANDAS, arguments[-1], Path(scratch, "rival.csv"), python=args.python) / 2
            )
        print(f"A table of {args.rows:,} rows: {own:.1f} s against {rival:.1f} s: {own / rival:.1f}")
        for trial in (
            t for f in task_folders(args.corpus, ["sites"]) for t in trials_of(args.corpus, f, [(0, 3)])
        ):
            seeds.write_bytes(write_csv(trial.examples.columns, trial.examples.rows, for_spreadsheet=False))
            own = seconds_of(*_EXTRACT, "--seeds", seeds, *trial.task.pages)
            rival = seconds_of("-c", _AUTOSCRAPER, seeds, *trial.task.pages, python=args.python)
            ratios.append(own / rival)
            print(f"{trial.task.name:32} {own:5.2f} s against {rival:5.2f} s: {own / rival:4.2f}", flush=True)
    print(f"SITES median {median(ratios):.2f}; no slower on {sum(r <= 1 for r in ratios)} of {len(ratios)}")


if __name__ == "__main__":
    main()
