"""The sample project: four overlapping lists of novels, which need no network."""

from pathlib import Path

from extraction.fetch import snapshot_from_upload
from extraction.formats import read_examples
from webextract.projects.editing import Draft

FOLDER = Path(__file__).parent
PAGES = ("reading-list.html", "timeline.html", "bookshop.html", "book-club.txt")


def sample_draft() -> Draft:
    return Draft(
        name="Classic novels (sample)",
        examples=read_examples("examples.csv", (FOLDER / "examples.csv").read_bytes()),
        new_uploads=[snapshot_from_upload(name, (FOLDER / name).read_bytes()) for name in PAGES],
    )
