"""Fetched pages that gave no records: those that used to give some, and those that scripts may build."""

from collections.abc import Sequence

from extraction.loading.joining import page_of
from extraction.pages import Page
from extraction.types import Extraction, FailedSource, SourceResult
from webextract.projects.models import Run, RunSource, Source
from webextract.projects.refresh.freshness import LOST_LIST, end_fetch, has_same_examples
from webextract.projects.runs import fail_source, last_table


def restore_lost_lists(run: Run, pages: Sequence[Page | FailedSource], extraction: Extraction) -> bool:
    """Goes back to the table's copy of each source that now has, say, a maintenance page. True if any did."""
    table = last_table(run.project)
    # With other examples, the user may be after another list.
    if table is None or not (has_same_examples(run, table) or all(e in run.examples for e in table.examples)):
        return False
    before = {source.source_id: source for source in table.sources.exclude(snapshot=None)}
    has_restored = False
    for source, page, result in zip(run.sources.all(), pages, extraction.sources, strict=True):
        old = before.get(source.source_id)
        if old and _is_fetched(source) and (number := _emptied_page(source, old, page, result)):
            cause = f"{f'Page {number}' if source.later_ids else 'The page'} {LOST_LIST}"
            copy = {name: getattr(old, name) for name in ("snapshot_id", "later_ids", "ending", "checked_at")}
            end_fetch(source, **copy, page_error=old.page_error, stale_cause=cause)
            has_restored = True
    return has_restored


def explain_shells(run: Run, pages: Sequence[Page | FailedSource], extraction: Extraction) -> None:
    """A page that should have been rendered, and was not, fails with how to get a browser or to paste it."""
    for source, page, result in zip(run.sources.all(), pages, extraction.sources, strict=True):
        if isinstance(page, Page) and page.may_be_shell and page.note and not result.records:
            fail_source(source, page.note)


def _emptied_page(source: RunSource, old: RunSource, page: Page | FailedSource, result: SourceResult) -> int:
    """The number, from 1, of a new page that gave nothing where the old one gave records; or 0."""
    sheets = page.sheets if isinstance(page, Page) else ()
    giving = {page_of(record, sheets) for record in result.records}
    emptied = [
        position
        for position, snapshot_id in enumerate(source.snapshot_ids)
        if position not in giving and snapshot_id not in old.snapshot_ids
    ]
    used = old.records.filter(rejection="")
    # Some pagers always lead on to an empty page, which comes sooner when the list shrinks.
    if source.later_ids and not used.filter(page=old.page_count - 1).exists():
        emptied = [position for position in emptied if position < source.page_count - 1]
    first = used.filter(page__in=emptied).order_by("page").first()
    return first.page + 1 if first else 0


def _is_fetched(source: RunSource) -> bool:
    return source.kind == Source.Kind.URL and source.checked_at is not None
