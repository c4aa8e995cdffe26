"""The fetch job: reads a source page by page, and stores each as it comes."""

from django.utils import timezone

from extraction import types
from extraction.errors import SourceError
from extraction.fetch import BusyError, shortfall_of
from extraction.loading.following import Trail, read_url
from extraction.pages import Page
from webextract.jobs.leases import Lease
from webextract.jobs.pacing import make_fetcher, may_wait, pause_note
from webextract.projects.models import RunSource, Snapshot, Source
from webextract.projects.paging import cache_of, parsed
from webextract.projects.refresh.freshness import end_fetch, mark_due


def fetch_source(lease: Lease) -> None:
    """Fetches the source if it is due, and parses it."""
    with lease.writing():
        lease.report("fetch")
        source = RunSource.objects.get(job=lease.job)
        source.state, source.activity = RunSource.State.READING, ""
        source.save(update_fields=["state", "activity"])
        stored = Snapshot.objects.defer("body").in_bulk(source.snapshot_ids)
        walk = _Walk(lease, source, stored) if source.is_due or not stored else None
    if walk:
        walk.go()
        return
    for position, pk in enumerate(source.snapshot_ids):
        parsed(stored[pk], source.name, position)
    with lease.ending():
        RunSource.objects.filter(pk=source.pk).update(state=RunSource.State.READ)


class _Walk:
    """Goes along a source's next pages, from where an earlier attempt left off."""

    def __init__(self, lease: Lease, source: RunSource, stored: dict[int, Snapshot]) -> None:
        self._lease, self._source = lease, source
        self._origin = Source.objects.get(pk=source.source_id or 0)
        self._stored = stored
        self._known = {snapshot.url: snapshot for snapshot in stored.values()}
        self._ids: list[int] = self._origin.fetched_ids
        self._resumed = Snapshot.objects.defer("body").in_bulk(self._ids)
        self._trail = Trail(source.max_pages)
        self._awaits_browser = False
        self._fetcher = make_fetcher()

    def go(self) -> None:
        for position, snapshot in enumerate(self._resumed[pk] for pk in self._ids):
            self._add(snapshot, parsed(snapshot, snapshot.url, position))
        try:
            while url := self._trail.next_url if self._ids else self._source.name:
                self._read(url)
        except SourceError as error:
            if isinstance(error, BusyError) and may_wait(self._lease.job, error.seconds, len(self._ids)):
                self._defer(error)
            else:
                self._fail(error)
        else:
            self._end(self._trail.ending)

    def _read(self, url: str) -> None:
        previous = self._known.get(url) if self._ids else self._stored.get(self._source.snapshot_id or 0)
        snapshot, page = read_url(
            self._fetcher,
            url,
            render="always" if self._source.always_render else "auto",
            previous=previous.for_engine(url) if previous else None,
            is_next=bool(self._ids),
            max_pages=self._trail.pages_left,
        )
        if not self._add(snapshot, page):
            if self._has_lost_pages():
                raise SourceError("It no longer shows the list.")
            return
        cache = cache_of(page)
        twin = self._twin_of(snapshot, cache)
        with self._lease.writing():
            if twin:
                twin.renew(snapshot, cache)
            self._ids.append((twin or Snapshot.store(self._origin.project_id, snapshot, cache)).pk)
            Source.objects.filter(pk=self._origin.pk).update(fetched_ids=self._ids)
            if self._trail.next_url:
                self._show(activity=self._place)

    def _add(self, snapshot: Snapshot | types.Snapshot, page: Page) -> bool:
        self._awaits_browser |= (
            not snapshot.is_rendered and bool(page.note) and (page.may_be_shell or page.goes_on)
        )
        return self._trail.add(snapshot.url, page)

    def _has_lost_pages(self) -> bool:
        """Whether the trail has ended early on an empty page. Some pagers always lead on to one."""
        source = self._source
        if self._trail.ending != "last" or len(self._ids) >= source.page_count:
            return False
        last = parsed(self._stored[source.snapshot_ids[-1]], source.name, source.page_count - 1)
        return not (source.ending == Source.Ending.LAST and last.next_url)

    def _twin_of(self, snapshot: types.Snapshot, cache: bytes) -> Snapshot | None:
        """The stored page that reads the same. Its bytes may differ, as by a token in a form or script."""
        old = self._known.get(snapshot.url)
        if old is None or old.is_rendered != snapshot.is_rendered:
            return None
        # The next refresh must know which failed requests did the list no harm.
        if (failed := shortfall_of(snapshot).requests) and failed - shortfall_of(old.for_engine("")).requests:
            return None
        if bytes(old.page or b"") == cache:
            return old
        return old if (bytes(old.body), old.content_type) == (snapshot.body, snapshot.content_type) else None

    @property
    def _place(self) -> str:
        return f"Page {self._trail.page_count + 1} of up to {self._source.max_pages}." if self._ids else ""

    def _defer(self, error: BusyError) -> None:
        why = pause_note(error.seconds)
        with self._lease.writing():
            self._show(state=RunSource.State.WAITING, activity=f"{self._place} {why}".strip())
            self._lease.defer(error.seconds)

    def _fail(self, error: SourceError) -> None:
        """The pages so far are taken, unless the last good copy has more."""
        if not self._ids:
            raise error
        cause = f"Page {self._trail.page_count + 1} failed. {error}"
        if len(self._ids) < self._source.page_count:
            raise SourceError(cause)
        self._end(Source.Ending.FAILED, cause)

    def _end(self, ending: str, page_error: str = "") -> None:
        with self._lease.ending():
            end_fetch(
                self._source,
                snapshot_id=self._ids[0],
                later_ids=self._ids[1:],
                ending=ending,
                page_error=page_error,
                checked_at=timezone.now(),
                stale_cause="",
            )
            if self._awaits_browser:  # it may be there by the next run
                mark_due(Source.objects.filter(pk=self._origin.pk))

    def _show(self, **progress: str) -> None:
        RunSource.objects.filter(pk=self._source.pk).update(**progress)
