"""What the pages of one project share: its heading, tabs and the state of its newest run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404

from webextract.projects.formats import SourceFormat, formats_of
from webextract.projects.models import Correction, Project, Run, RunSource
from webextract.projects.refresh.freshness import stale_sources
from webextract.projects.review import open_gains, open_matches, open_pairs, open_values
from webextract.projects.runs import last_table

STAGES = {
    "fetch": "Read the sources",
    "match": "Find the examples",
    "agree": "Link the overlap",
    "train": "Learn the layouts",
    "merge": "Merge the table",
}


def locked_project(project_id: int) -> Project:
    """For a view that changes the project, inside its transaction."""
    try:
        return Project.lock(project_id)
    except Project.DoesNotExist:
        raise Http404 from None


@dataclass(frozen=True)
class Overview:
    project: Project
    run: Run
    """The newest, in whatever state."""
    table: Run | None

    @classmethod
    def of(cls, project_id: int) -> "Overview":
        project = get_object_or_404(Project, pk=project_id)
        run = project.runs.first()
        if run is None:
            raise Http404
        return cls(project, run, last_table(project))

    @cached_property
    def report(self) -> Run:
        """The run whose notes and sources are shown. They stay in place while a correction is learned."""
        unfinished = (*Run.ACTIVE_STATES, Run.State.CANCELLED)
        if self.run.state == Run.State.UNCHANGED:
            return self.table or self.run
        if self.run.is_retraining and self.run.state in unfinished:
            return self.project.runs.exclude(state__in=(*unfinished, Run.State.UNCHANGED)).first() or self.run
        return self.run

    @cached_property
    def sources(self) -> list[RunSource]:
        return list(self.report.sources.all())

    @property
    def failed_sources(self) -> list[RunSource]:
        """Without those that the user said list something else, which leave nothing to fix."""
        unwanted = {name for name, answer in self.answers.items() if not answer.rows}
        return [
            each for each in self.sources if each.state == each.State.FAILED and each.name not in unwanted
        ]

    @property
    def finished_count(self) -> int:
        return sum(source.state in (RunSource.State.READ, RunSource.State.FAILED) for source in self.sources)

    @property
    def doubtful_sources(self) -> list[RunSource]:
        return [each for each in self.sources if each.needs_example and not (each.error or each.is_matched)]

    @property
    def matched_sources(self) -> list[RunSource]:
        return [source for source in self.sources if source.is_matched and not source.error]

    @cached_property
    def answers(self) -> dict[str, Correction]:
        """By the name of a source, the user's last word on its columns, if the report's run applied it."""
        applied = set(self.report.correction_ids) - set(self.report.lost_correction_ids)
        said = self.project.corrections.filter(kind=Correction.Kind.TEACH)
        return {each.source: each for each in said if each.pk in applied}

    @property
    def matchable_sources(self) -> list[RunSource]:
        """Those that were refused, and that column matching might read if it were on."""
        if self.project.match_columns or self.report.method != "auto":
            return []
        return [each for each in self.failed_sources if each.needs_example]

    @property
    def misfit_sources(self) -> list[RunSource]:
        return [source for source in self.sources if source.misfit and not source.error]

    @cached_property
    def alerts(self) -> list[tuple[RunSource, dict[str, Any]]]:
        return [(self.sources[alert["source"]], alert) for alert in self.report.alerts]

    @cached_property
    def open_formats(self) -> list[SourceFormat]:
        return [each for each in formats_of(self.report, self.sources) if each.own.ambiguous]

    @property
    def notes(self) -> list[str]:
        """Without those that stand above the table, such as the alerts."""
        alerts = {f"{source.name}: {alert['message']}" for source, alert in self.alerts}
        alerts.update(note for each in self.open_formats for note in each.notes)
        matched = tuple(f"{source.name}: Matched" for source in self.matched_sources)
        matched += tuple(f"{source.name}: Nothing was read from" for source in self.incomplete_sources)
        return [note for note in self.report.notes if note not in alerts and not note.startswith(matched)]

    @property
    def unfollowed_sources(self) -> list[RunSource]:
        """Those whose list goes on, for another reason than a page that failed."""
        return [each for each in self.sources if (each.is_cut_short or each.next_url) and not each.page_error]

    @property
    def incomplete_sources(self) -> list[RunSource]:
        return [source for source in self.sources if source.failed_pages]

    @property
    def cut_sources(self) -> list[RunSource]:
        return [source for source in self.sources if source.page_error and not source.stale_cause]

    @cached_property
    def stale_sources(self) -> list[RunSource]:
        return stale_sources(self.table) if self.table else []

    @cached_property
    def question_count(self) -> int:
        kinds = (open_matches, open_gains, open_pairs, open_values)
        return sum(len(questions(self.table)) for questions in kinds) if self.table else 0

    @property
    def lost_count(self) -> int:
        return len(set(self.table.lost_correction_ids) & set(self.run.correction_ids)) if self.table else 0

    @cached_property
    def last_correction(self) -> Correction | None:
        return self.project.corrections.last()

    @property
    def stages(self) -> list[tuple[str, str]]:
        """Each stage's label, and whether it is done, current or to come."""
        current = list(STAGES).index(self.run.stage)
        return [
            (label, "done" if position < current else "current" if position == current else "to-come")
            for position, label in enumerate(STAGES.values())
        ]
