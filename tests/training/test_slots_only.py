"""Which rejections leave a reading by slots as it is."""

import pytest

from extraction import Examples
from extraction.corrections import Reject
from extraction.loading.reading import read_page
from extraction.pipeline import extract_pages
from tests.support.pages import BOOKS, COLUMNS, each, snapshots

CARD = "<li><h3>{}</h3><p>{}</p><time>{}</time></li>"
MARKED = CARD.replace("</li>", "<small>Elsewhere</small></li>")


def tables(*rejected):
    """Before and after rejecting these books. The last six have a mark."""
    pages = list(map(read_page, snapshots([f"<ul>{each(CARD, BOOKS[:-6])}{each(MARKED, BOOKS[-6:])}</ul>"])))
    before = extract_pages(examples := Examples(COLUMNS, tuple(BOOKS[:3])), pages)
    said = [Reject(before.sources[0].records[number].ref) for number in rejected]
    return before, extract_pages(examples, pages, corrections=said)


@pytest.mark.parametrize("rejected", [[-1], [4, 5, 6], [4, -1]])
def test_rejections_that_show_no_kind_train_nothing_and_change_no_other_record(monkeypatch, rejected):
    monkeypatch.delattr("extraction.training.objective.minimize")
    before, after = tables(*rejected)
    gone = [before.sources[0].records[number] for number in rejected]
    assert list(after.sources[0].records) == [own for own in before.sources[0].records if own not in gone]
