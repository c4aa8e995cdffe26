"""How fast and how well a saved model reads pages.

    python -m benchmarks.saved_model CORPUS

A model is taught on the first half of each page of a task, and applied to the whole pages. Its field F1
stands beside that of training on the whole pages. Times are the least of three, summed over the pages.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.corpus import Trial, as_scored, task_folders
from extraction.loading.reading import read_page
from extraction.pages import Page
from extraction.pages.parse import parse
from extraction.pipeline import learn, warm_up
from extraction.saved.apply import apply_model
from extraction.saved.file import read_model
from extraction.saved.model import SavedModel
from extraction.types import Extraction, Snapshot, SourceResult

_EXAMPLES = 7


def first_half(path: Path, source: SourceResult, page: Page) -> Page:
    """The page's bytes, cut short about where its middle record stands."""
    body = path.read_bytes()
    wanted = source.records[len(source.records) // 2].spans[-1].end if source.records else len(page.text)
    low, high = 0, len(body)
    while high - low > max(200, len(body) // 100):
        middle = (low + high) // 2
        low, high = (middle, high) if len(parse(Snapshot("", body[:middle])).text) < wanted else (low, middle)
    return read_page(Snapshot("half of " + path.stem, body[: body.find(b"<", high)]))


def least_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _read_and_apply(model: SavedModel, snapshot: Snapshot) -> None:
    apply_model(model, [read_page(snapshot)])


def measure(trial: Trial) -> dict[str, float]:
    def field_f1(table: Extraction) -> float:
        return float(mean(trial.score.score(trial.task, trial.seeds, as_scored(table))[0]))

    whole = learn(trial.examples, trial.pages)
    model = read_model(whole.model_file())
    halves = list(map(first_half, trial.task.pages, whole.table.sources, trial.pages))
    half = learn(trial.examples, halves)
    applied = apply_model(read_model(half.model_file()), trial.pages) if half.table.rows else None
    snapshots = [Snapshot(path.stem, path.read_bytes()) for path in trial.task.pages]
    parsing = sum(least_seconds(partial(read_page, snapshot)) for snapshot in snapshots)
    both = sum(least_seconds(partial(_read_and_apply, model, snapshot)) for snapshot in snapshots)
    return {
        "trained": field_f1(whole.table),
        "applied": field_f1(apply_model(model, trial.pages)),
        "from halves": field_f1(applied) if applied else 0.0,
        "warned %": 100 * mean(bool(source.misfit) for source in applied.sources) if applied else 0.0,
        "apply / parse": both / parsing - 1,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth task")
    args = parser.parse_args()
    warm_up()
    rows = []
    for folder in task_folders(args.corpus)[:: args.every]:
        rows.append(measure(Trial(args.corpus, folder, 0, _EXAMPLES)))
        print(f"{folder.name:24}", *(f"{name} {value:5.1f} " for name, value in rows[-1].items()), flush=True)
    print(f"{'MEAN':24}", *(f"{name} {mean(row[name] for row in rows):5.2f} " for name in rows[0]))


if __name__ == "__main__":
    main()
