"""Asks before an edit that would drop corrections."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import JsonResponse, QueryDict
from django.template.loader import render_to_string

from webextract.projects.models import Correction, Project
from webextract.web.correction_values import column_names, named_values

SHOWN = 3
"""The rest are counted."""


def drop_warning(project: Project, dropped: Sequence[Correction], sent: Mapping[str, Any]) -> dict[str, Any]:
    """What `corrections/dropped.html` shows. It is empty if `sent` agrees to the loss of just these."""
    consent = f"{len(dropped)}-{sum(each.pk for each in dropped)}"
    if not dropped or sent.get("drop") == consent:
        return {}
    names = column_names(project)
    shown = [(each, named_values(each, names)) for each in dropped[:SHOWN]]
    return {"count": len(dropped), "shown": shown, "more": len(dropped) - len(shown), "consent": consent}


class UnconfirmedError(Exception):
    """The edit waits for the user's consent."""

    def __init__(self, warning: dict[str, Any]) -> None:
        super().__init__("The edit would drop corrections.")
        self.warning = warning

    def question(self) -> JsonResponse:
        html = render_to_string("corrections/drop_question.html", {"warning": self.warning})
        return JsonResponse({"conflict": html})


def require_consent(project: Project, dropped: Sequence[Correction], sent: QueryDict) -> None:
    if warning := drop_warning(project, dropped, sent):
        raise UnconfirmedError(warning)
