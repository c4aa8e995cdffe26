"""What the pages of one project share: its heading, tabs and the state of its newest run."""

from dataclasses import dataclass

from django.http import Http404
from django.shortcuts import get_object_or_404

from webextract.projects.models import Project, Run, RunSource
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
    sources: list[RunSource]
    """Of that run."""
    table: Run | None

    @classmethod
    def of(cls, project_id: int) -> "Overview":
        project = get_object_or_404(Project, pk=project_id)
        run = project.runs.first()
        if run is None:
            raise Http404
        return cls(project, run, list(run.sources.all()), last_table(project))

    @property
    def failed_sources(self) -> list[RunSource]:
        return [source for source in self.sources if source.state == RunSource.State.FAILED]

    @property
    def stages(self) -> list[tuple[str, str]]:
        """Each stage's label, and whether it is done, current or to come."""
        current = list(STAGES).index(self.run.stage)
        return [
            (label, "done" if position < current else "current" if position == current else "to-come")
            for position, label in enumerate(STAGES.values())
        ]
