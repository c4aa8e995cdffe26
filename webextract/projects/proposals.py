"""A page's list, taken as a project's columns and examples. The caller holds the project's lock."""

import re

from django.utils.text import Truncator

from extraction.types import Examples, Proposal
from webextract.projects.editing import UNNAMED, draft_of, save_project
from webextract.projects.models import MAX_NAME_LENGTH, Project, Run
from webextract.projects.runs import frozen_examples


def adopt(run: Run, proposal: Proposal) -> None:
    """For the project and its run alike. Raises InputError if a rule names a column that would go."""
    project, source = Project.objects.get(pk=run.project_id), run.sources.all()[proposal.source].name
    # A column of the same name in another list is another column, with no type or corrections yet.
    project.columns.all().delete()
    if (name := project.name) == UNNAMED:
        name = Truncator(re.sub(r"^https?://(www\.)?", "", source)).chars(MAX_NAME_LENGTH)
    project.examples.all().delete()
    project = save_project(
        draft_of(project, name=name, examples=Examples(proposal.columns, proposal.rows)), project
    )
    project.proposal = {"source": source, "number": proposal.number, "count": proposal.count}
    project.save(update_fields=["proposal"])
    Run.objects.filter(pk=run.pk).update(list_number=None, **frozen_examples(project))
