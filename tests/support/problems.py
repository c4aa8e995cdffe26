"""A training problem of two small overlapping sources."""

from extraction.loading.reading import read_page
from extraction.records.outline import Outline
from extraction.records.survey import survey
from extraction.training.problem import Problem
from extraction.training.rounds import quick_rows
from extraction.types import Examples
from tests.support.pages import BOOKS, COLUMNS, bullets, snapshots


def small_problem(*pages):
    pages = pages or (bullets(BOOKS[:7]), bullets(BOOKS[2:9], "{1}: <i>{0}</i>, {2}"))
    examples = Examples(COLUMNS, tuple(BOOKS[:3]))
    return Problem(
        examples,
        list(survey(examples, [Outline(read_page(page)) for page in snapshots(pages)], quick_rows).values()),
    )
