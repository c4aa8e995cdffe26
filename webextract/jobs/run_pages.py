"""A run's pages as the engine reads them, from what the fetch jobs have stored."""

from collections.abc import Sequence
from functools import cached_property

from django.conf import settings

from extraction.arranging.arrange import arrange, offers
from extraction.errors import SourceError
from extraction.fetch.content import ZIP
from extraction.fetch.sets import Archive
from extraction.limits import check_words
from extraction.loading.item_pages import NO_FOLDER, LazyPages, PackedPages, read_item
from extraction.loading.joining import join_pages
from extraction.pages import Page
from extraction.pages.layout import Layout
from extraction.pages.links import is_web_address
from extraction.types import FailedSource
from webextract.jobs.leases import LeaseLostError
from webextract.projects import linked_pages
from webextract.projects.applying import model_of
from webextract.projects.models import LinkedPage, Run, RunSource, Snapshot
from webextract.projects.paging import parsed, parsed_item

_LEAST_SECONDS_A_PAGE = 0.3


class PagesNeededError(Exception):
    """The run cannot go on until these addresses have been fetched."""

    def __init__(self, addresses: Sequence[str]) -> None:
        self.addresses = list(addresses)


class RunPages:
    """Every method may raise PagesNeededError while the run is under way."""

    def __init__(self, run: Run) -> None:
        self._run, self._sources = run, list(run.sources.defer("regions"))
        self._archives: dict[int, PackedPages | None] = {}

    def arranged(self, layouts: Sequence[Layout] | None = None) -> list[Page | FailedSource]:
        """By the run's examples or its saved model, unless another model's layouts are given."""
        run = self._run
        if layouts is None and run.is_applied:
            layouts = model_of(run).layouts
        examples = run.examples_for_engine() if run.examples and layouts is None else None
        return arrange(self._stored(), self._open, examples, details=run.details, saved=layouts)

    def details_offer(self, pages: Sequence[Page | FailedSource]) -> dict[str, object] | None:
        """What reading the linked pages would bring, and cost."""
        run = self._run
        if run.details or run.is_applied or not run.examples:
            return None
        if not (found := list(offers(pages, self._open, run.examples_for_engine()))):
            return None
        addresses = {address for offer in found for address in offer.addresses}
        due = sum(is_web_address(address) and address not in self._linked for address in addresses)
        return {
            "columns": list(dict.fromkeys(name for offer in found for name in offer.columns)),
            "pages": len(addresses),
            "seconds": round(due * max(settings.HOST_INTERVAL, _LEAST_SECONDS_A_PAGE)),
        }

    def _stored(self) -> list[Page | FailedSource]:
        pages, words = [], 0
        for source in self._sources:
            pages.append(page := _page_of(source))
            # As they come, since all of them might not fit in memory.
            check_words(words := words + (len(page.tokens) if isinstance(page, Page) else 0))
        return pages

    @cached_property
    def _linked(self) -> dict[str, LinkedPage]:
        return {page.address: page for page in linked_pages.read_by(self._run)}

    def _open(self, source: int, names: Sequence[str]) -> LazyPages:
        pending = set(linked_pages.pending(self._run).values_list("address", flat=True))
        needed = [n for n in names if is_web_address(n) and (n in pending or n not in self._linked)]
        if needed and self._run.is_active:
            raise PagesNeededError(needed)
        return LazyPages(names, lambda name: self._load(source, name))

    def _load(self, source: int, name: str) -> Page:
        """No name is ever a file of this machine."""
        if not is_web_address(name):
            if not (archive := self._archive(source)):
                raise SourceError(f"{NO_FOLDER} Give the list by its address, or all pages in a ZIP file.")
            return archive.load(name)
        if not (page := self._linked.get(name)) or not page.snapshot_id:
            raise SourceError(page.error if page else "It was not fetched.")
        try:
            return parsed_item(page.snapshot_id, name)
        except Snapshot.DoesNotExist:
            raise LeaseLostError from None

    def _archive(self, source: int) -> PackedPages | None:
        if source not in self._archives:
            self._archives[source] = None
            if zipped := Snapshot.objects.filter(
                pk=self._sources[source].snapshot_id or 0, content_type=ZIP
            ).first():
                archive = Archive(bytes(zipped.body))
                self._archives[source] = PackedPages(lambda name: read_item(archive.snapshot(name)))
        return self._archives[source]


def _page_of(source: RunSource) -> Page | FailedSource:
    if source.state == RunSource.State.FAILED or source.snapshot_id is None:
        return FailedSource(source.name, source.error)
    snapshots = Snapshot.objects.defer("body").in_bulk(source.snapshot_ids)
    if snapshots.keys() != set(source.snapshot_ids):
        # Only a run that has ended loses its snapshots.
        raise LeaseLostError
    try:
        return join_pages(
            source.name, [parsed(snapshots[pk], source.name, at) for at, pk in enumerate(source.snapshot_ids)]
        )
    except SourceError as error:
        return FailedSource(source.name, str(error))
