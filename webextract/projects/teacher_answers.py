"""A project's stored answers of the language model, as the mapping that the engine reads and writes."""

from collections.abc import Iterator, MutableMapping
from contextlib import suppress

from django.db import transaction

from extraction.limits import MAX_SOURCES
from webextract.projects.models import Project, TeacherAnswer

MAX_TEACHER_ANSWERS = 3 * MAX_SOURCES
"""A changed page or column makes a new request, so a schedule would add answers without end."""


class TeacherAnswers(MutableMapping[str, str]):
    """An answer is stored as it comes, so that a cancelled run has not paid for it in vain."""

    def __init__(self, project_id: int) -> None:
        self._project_id, self._stored = project_id, TeacherAnswer.objects.filter(project=project_id)

    def __getitem__(self, digest: str) -> str:
        if answer := self._stored.filter(digest=digest).first():
            return answer.text
        raise KeyError(digest)

    def __setitem__(self, digest: str, text: str) -> None:
        with suppress(Project.DoesNotExist), transaction.atomic():
            answers = Project.lock(self._project_id).teacher_answers
            answers.update_or_create(digest=digest, defaults={"text": text})
            oldest = list(answers.reverse().values_list("pk", flat=True)[MAX_TEACHER_ANSWERS:])
            answers.filter(pk__in=oldest).delete()

    def __delitem__(self, digest: str) -> None:
        if not self._stored.filter(digest=digest).delete()[0]:
            raise KeyError(digest)

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored.values_list("digest", flat=True))

    def __len__(self) -> int:
        return self._stored.count()
