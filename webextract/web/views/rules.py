"""The Rules tab. As with corrections, a refusal is an ordinary answer: `{"error": …}`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from extraction.errors import InputError
from extraction.rules import Rule, RuleError, parse_rules
from webextract.jobs.scheduling import start_run
from webextract.projects import rules
from webextract.projects.models import Project, Record, Run
from webextract.web.rule_form import KINDS, RuleForm
from webextract.web.views.overview import Overview, locked_project

SHOWN_RECORDS = 20


@require_safe
def rule_list(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    project, table = overview.project, overview.table
    records = Record.objects.filter(source__run=table).select_related("source")
    records = records.order_by("source__position", "position")
    reports = {report["text"]: report for report in table.rule_reports} if table else {}
    unusable = {error.line: error.hint for error in rules.unusable_rules(project, project.rules)}
    items = []
    for rule in rules.rules_of(project):
        report = reports.get(rule.text)
        broken = records.filter(pk__in=report["violations"][:SHOWN_RECORDS] if report else [])
        items.append((rule, report, broken, unusable.get(rule.line)))
    flagged = records.exclude(flag="")
    context = {
        "overview": overview,
        "items": items,
        "suggestions": _new_suggestions(project, table, [rule for rule, *_ in items]) if table else [],
        "flagged": flagged[:SHOWN_RECORDS],
        "flagged_count": flagged.count(),
        "kinds": KINDS,
        "columns": rules.text_column_names(project),
        "source_names": project.sources.values_list("name", flat=True),
    }
    return render(request, "rules/list.html", context)


def _new_suggestions(project: Project, table: Run, taken: Sequence[Rule]) -> list[dict[str, Any]]:
    """Without those that are rules already, or name a column that has been renamed since."""
    columns, found = rules.column_names(project), []
    for suggestion in table.suggestions:
        with suppress(RuleError):
            (rule,) = parse_rules(suggestion["text"], columns)
            found += [] if any(map(rule.repeats, taken)) else [suggestion]
    return found


@require_POST
@transaction.atomic
def change(request: HttpRequest, project_id: int) -> HttpResponse:
    project = locked_project(project_id)
    try:
        _apply(project, request.POST)
    except RuleError as error:
        if request.POST.get("act") != "write":
            return JsonResponse({"error": error.hint})
        message = f"Line {error.line}, column {error.column}: {error.hint}"
        return JsonResponse({"error": message, "line": error.line, "column": error.column})
    except InputError as error:
        return JsonResponse({"error": str(error)})
    start_run(project, cause=Run.Cause.RULES)
    return JsonResponse({})


def _apply(project: Project, data: QueryDict) -> None:
    text = data.get("text", "")
    match data.get("act"):
        case "add":
            rules.add_rule(project, RuleForm(data).line())
        case "accept":
            rules.add_rule(project, text)
        case "remove":
            rules.remove_rule(project, text)
        case "write":
            if rules.tidy(data.get("was", "")) != project.rules:
                raise InputError("The rules changed while you typed. Copy your text, and reload the page.")
            rules.set_rules(project, text, may_repeat=False)
        case _:
            raise InputError("Say whether to add, accept, remove or write rules.")
