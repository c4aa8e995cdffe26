"""A learn job's look back at the last table, for pages that have been fetched again."""

from functools import cache

from extraction.types import Extraction
from webextract.jobs.leases import Lease
from webextract.jobs.run_pages import RunPages
from webextract.jobs.scheduling import start_teaching
from webextract.projects.models import Project, Run, RunSource, TaughtModel
from webextract.projects.refresh import recovery
from webextract.projects.refresh.following import Pages, histories_of, renamed_digests
from webextract.projects.refresh.freshness import has_same_examples, teaching_of


class LookBack:
    def __init__(self, lease: Lease, table: Run, pages: Pages, extraction: Extraction) -> None:
        self._lease, self._run, self._table = lease, lease.job.run, table
        self._pages, self._extraction = pages, extraction
        self._old_pages = cache(lambda: RunPages(table).arranged())
        self._histories = histories_of(table, self._old_pages, self._run, pages, extraction)
        self._renamed = renamed_digests(self._histories)

    def start_over_if_outdated(self, stored: RunPages) -> bool:
        """True if the job is to learn again, from renewed examples or from a source's last good copy."""
        run, table = self._run, self._table
        if run.is_applied or table.is_applied:
            return False
        if recovery.needs_renewal(table, run, self._histories):
            reading = recovery.read_as_before(table, self._old_pages(), stored.arranged)
            read = histories_of(table, self._old_pages, run, *reading) if reading else []
            best = recovery.best_readings(self._histories, read)
            with self._lease.writing():
                if recovery.recover(table, run, self._pages, self._extraction, best):
                    self._lease.start_over()
                    return True
        run.notes = recovery.loss_notes(table, run, self._histories)
        return False

    def note_renamed(self) -> None:
        """For all that compares the result with the last table. The caller holds the project's lock."""
        for source_id, digests in self._renamed.items():
            RunSource.objects.filter(pk=source_id).update(renamed=digests)

    def hand_on(self) -> None:
        """After the result is stored. The saved model stays for as long as the user teaches nothing new."""
        run, table = self._run, self._table
        if run.state != Run.State.DONE:
            return
        Project.objects.filter(pk=run.project_id).update(renewals=run.renewals)
        if teaching_of(run) == teaching_of(table) and has_same_examples(run, table):
            saved = TaughtModel.objects.filter(run=table, error="")
            if saved.filter(body=b"").delete()[0]:
                start_teaching(run)
            saved.update(run=run)
