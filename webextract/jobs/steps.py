"""What the two kinds of job do: call the engine, and store what it returns."""

from django.conf import settings

from extraction.fetch import FetchPolicy, fetch_url
from extraction.pages import Page, dump_page, load_page, read_page
from extraction.pipeline import extract_pages
from extraction.types import FailedSource, SourceError
from webextract.jobs.leases import Lease
from webextract.projects.models import RunSource, Snapshot, Source
from webextract.projects.results import store_extraction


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
    extraction = extract_pages(run.examples_for_engine(), pages, key=run.chosen_key, progress=lease.report)
    with lease.ending():
        store_extraction(
            run, extraction, ["" if isinstance(page, FailedSource) else page.text for page in pages]
        )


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
