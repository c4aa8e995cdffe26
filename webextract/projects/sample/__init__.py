"""The sample projects, which need no network: overlapping lists of novels, and made-up sites of events."""

from pathlib import Path

from extraction.fetch import snapshot_from_upload
from extraction.formats import read_examples
from webextract.projects.editing import Draft

FOLDER = Path(__file__).parent
PAGES = ("reading-list.html", "timeline.html", "bookshop.html", "book-club.txt")
EVENT_PAGES = (
    "nowhere-library.html",
    "makebelieve-arts.html",
    "little-fibbing.html",
    "tall-tale-museum.html",
)


def sample_draft(which: str = "") -> Draft:
    if which == "events":
        return _draft("Events in made-up towns (sample)", FOLDER / "events", EVENT_PAGES)
    return _draft("Classic novels (sample)", FOLDER, PAGES)


def _draft(name: str, folder: Path, pages: tuple[str, ...]) -> Draft:
    return Draft(
        name=name,
        examples=read_examples("examples.csv", (folder / "examples.csv").read_bytes()),
        new_uploads=[snapshot_from_upload(page, (folder / page).read_bytes()) for page in pages],
    )
