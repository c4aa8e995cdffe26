"""A task on disk, in the corpus's format."""

import csv
import json
from pathlib import Path

from benchmarks.synthetic.layouts import Row


def write_files(
    folder: Path, columns: list[str], key: str, sources: list[tuple[str, list[Row]]], *, overlap: bool = True
) -> None:
    """Each source is a page's HTML, and its gold rows in the page's order."""
    for part in ("pages", "gold"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for source, (page, rows) in enumerate(sources):
        (folder / "pages" / f"{source}.html").write_text(page, encoding="utf-8")
        with (folder / "gold" / f"{source}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*columns, "_entity", "_ignore"])
            writer.writeheader()
            writer.writerows(rows)
    spec = {"columns": columns, "key": [key], "sources": [{"id": str(n)} for n in range(len(sources))]}
    (folder / "task.json").write_text(json.dumps(spec | {"overlap": overlap}), encoding="utf-8")
