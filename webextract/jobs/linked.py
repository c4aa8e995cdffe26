"""The job that fetches linked pages. It stores each as it comes, so another attempt takes only the rest."""

from extraction.errors import SourceError
from extraction.fetch import BusyError, Fetcher
from extraction.loading.item_pages import fetch_item
from webextract.jobs.leases import Lease
from webextract.jobs.pacing import make_fetcher, may_wait, pause_note
from webextract.projects import linked_pages
from webextract.projects.models import LinkedPage, Snapshot
from webextract.projects.paging import cache_of


def fetch_linked(lease: Lease) -> None:
    run, addresses, fetcher = lease.job.run, lease.job.addresses, make_fetcher()
    left = linked_pages.unasked(run, addresses)
    for done, (address, old) in enumerate(left.items(), len(addresses) - len(left)):
        place = f"Linked page {done + 1:,} of {len(addresses):,}."
        lease.report("fetch", place)
        try:
            _fetch(lease, fetcher, address, old)
        except SourceError as error:
            with lease.writing():
                if isinstance(error, BusyError) and may_wait(lease.job, error.seconds, done):
                    lease.report("fetch", f"{place} {pause_note(error.seconds)}")
                    lease.defer(error.seconds)
                    return
                linked_pages.note_outcome(run, address, old, None, str(error))
    with lease.ending():
        pass


def _fetch(lease: Lease, fetcher: Fetcher, address: str, old: LinkedPage | None) -> None:
    run = lease.job.run
    stored = Snapshot.objects.filter(pk=old.snapshot_id or 0).first() if old else None
    snapshot, page = fetch_item(fetcher, address, "auto", stored.for_engine(address) if stored else None)
    cache = cache_of(page)
    with lease.writing():
        # Its bytes may differ while it reads the same, as by a token in a form.
        if stored and (bytes(stored.page or b"") == cache or bytes(stored.body) == snapshot.body):
            stored.renew(snapshot, cache)
        else:
            stored = Snapshot.store(run.project_id, snapshot, cache)
        linked_pages.note_outcome(run, address, old, stored.pk, "")
