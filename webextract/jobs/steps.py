"""What the kinds of job do: call the engine, and store what it returns."""

from collections.abc import Sequence

from django.conf import settings

from extraction.evaluation import evaluate
from extraction.fetch import FetchPolicy, fetch_url
from extraction.pages import Page, dump_page, load_page, read_page
from extraction.pipeline import extract_pages
from extraction.preview import likely_lists
from extraction.types import MAX_CELL_LENGTH, FailedSource, SourceError
from webextract.jobs.leases import Lease
from webextract.jobs.scheduling import record_method
from webextract.projects.advanced import advanced_of
from webextract.projects.answers import answers_for
from webextract.projects.lessons import Lessons
from webextract.projects.models import Run, RunSource, Snapshot, Source
from webextract.projects.results import store_extraction
from webextract.projects.runs import end_run

OFFERED_RECORDS = 50


def fetch_source(lease: Lease) -> None:
    """Fetches the source unless it has a snapshot, and finds its lists."""
    source = RunSource.objects.select_related("snapshot").get(job=lease.job)
    with lease.writing():
        lease.report("fetch")
        RunSource.objects.filter(pk=source.pk).update(state=RunSource.State.READING)

    if source.snapshot:
        snapshot = source.snapshot.for_engine(source.name)
    else:
        snapshot = fetch_url(source.name, FetchPolicy(allowed_networks=settings.ALLOWED_NETWORKS))
    page = dump_page(read_page(snapshot))

    with lease.ending():
        if source.snapshot:
            Snapshot.objects.filter(pk=source.snapshot.pk).update(page=page)
        else:
            source.snapshot = Snapshot.store(lease.job.run.project_id, snapshot, page)
            if source.source_id:
                Source.objects.filter(pk=source.source_id).update(snapshot=source.snapshot)
        source.state = RunSource.State.READ
        source.save(update_fields=["snapshot", "state"])


def learn_table(lease: Lease) -> None:
    run = lease.job.run
    lease.report("match")
    pages = [_page_of(source) for source in run.sources.all()]
    if not run.examples:
        _offer_lists(lease, pages)
        return
    lessons = Lessons.of(run)
    extraction = extract_pages(
        run.examples_for_engine(),
        pages,
        key=run.chosen_key,
        rules=run.rules,
        corrections=lessons.for_engine,
        progress=lease.report,
        **advanced_of(run),
    )
    lists = _lists(pages, [result.needs_example for result in extraction.sources])
    texts = ["" if isinstance(page, FailedSource) else page.text for page in pages]
    with lease.ending():
        _store_lists(run, lists)
        store_extraction(run, extraction, texts, lessons)


def try_method(lease: Lease) -> None:
    run, comparison = lease.job.run, lease.job.comparison
    assert comparison is not None
    assert comparison.next_method
    (evaluation,) = evaluate(
        run.examples_for_engine(),
        [_page_of(source) for source in run.sources.all()],
        *answers_for(run, comparison.answers),
        [comparison.next_method],
        is_complete=comparison.answers.is_complete,
        rules=run.rules,
    )
    with lease.ending():
        record_method(comparison, vars(evaluation))


def _offer_lists(lease: Lease, pages: Sequence[Page | FailedSource]) -> None:
    """All that a run can do before there is an example."""
    lists = _lists(pages, [True] * len(pages))
    with lease.ending():
        _store_lists(lease.job.run, lists)
        if any(lists):
            end_run(lease.job.run, Run.State.LISTED)
        else:
            end_run(lease.job.run, Run.State.FAILED, ["No source shows a list to mark an example in."])


def _lists(pages: Sequence[Page | FailedSource], wanted: Sequence[bool]) -> list[list[list[str]]]:
    return [
        likely_lists(page) if is_wanted and isinstance(page, Page) else []
        for page, is_wanted in zip(pages, wanted, strict=True)
    ]


def _store_lists(run: Run, lists: Sequence[list[list[str]]]) -> None:
    for source, own in zip(run.sources.all(), lists, strict=True):
        if own:
            source.lists = [
                {"size": len(texts), "texts": [text[:MAX_CELL_LENGTH] for text in texts[:OFFERED_RECORDS]]}
                for texts in own
            ]
            source.save(update_fields=["lists"])


def _page_of(source: RunSource) -> Page | FailedSource:
    snapshot = source.snapshot
    if source.state == RunSource.State.FAILED or snapshot is None:
        return FailedSource(source.name, source.error)
    if snapshot.page and (page := load_page(bytes(snapshot.page))):
        return page
    # Another version of the engine wrote the cache.
    try:
        page = read_page(snapshot.for_engine(source.name))
    except SourceError as error:
        return FailedSource(source.name, str(error))
    Snapshot.objects.filter(pk=snapshot.pk).update(page=dump_page(page))
    return page
