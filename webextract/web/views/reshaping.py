"""Shaping the table from its headings: renaming, splitting or removing a column, or taking another list."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_POST

from extraction.errors import InputError
from webextract.jobs.scheduling import start_run, take_list
from webextract.projects.dropping import dropped_with
from webextract.projects.models import Project, Run
from webextract.projects.reshaping import Split, likely_splits, remove_column, rename_column, split_column
from webextract.projects.runs import last_table
from webextract.web.dropping import UnconfirmedError, require_consent
from webextract.web.views.overview import locked_project


@require_http_methods(["GET", "HEAD", "POST"])
def change_column(request: HttpRequest, project_id: int, column_id: int) -> HttpResponse:
    if request.method == "POST":
        try:
            _change(project_id, column_id, request.POST)
        except InputError as error:
            return JsonResponse({"error": str(error)})
        except UnconfirmedError as unconfirmed:
            return unconfirmed.question()
        return JsonResponse({})
    project = get_object_or_404(Project, pk=project_id)
    if not ((run := last_table(project)) and (column := run.column(column_id))):
        raise Http404
    is_text = column in run.text_columns
    splits = likely_splits(run, column_id) if is_text else []
    context = {"project": project, "column": column, "is_text": is_text, "splits": splits}
    return render(request, "table/column.html", context)


@transaction.atomic
def _change(project_id: int, column_id: int, sent: QueryDict) -> None:
    project = locked_project(project_id)
    if not (column := project.columns.filter(pk=column_id).first()):
        raise InputError("That column has been removed. Load the page again.")
    match sent.get("act"):
        case "rename":
            rename_column(project, column, sent.get("name", ""))
        case "split":
            # The rows that teach a source are split too, and the first part keeps the links.
            dropped = dropped_with(project, column_ids=[column.pk])
            require_consent(project, [each for each in dropped if str(column.pk) in each.values], sent)
            split = Split(sent.get("separator") or sent.get("other", ""), "at_last" in sent)
            split_column(project, column, split, (sent.get("first", ""), sent.get("second", "")))
        case "remove":
            require_consent(project, dropped_with(project, column_ids=[column.pk]), sent)
            remove_column(project, column)
        case _:
            raise InputError("That cannot be done to a column.")
    start_run(project, cause=Run.Cause.COLUMNS)


@require_POST
@transaction.atomic
def change_list(request: HttpRequest, project_id: int) -> HttpResponse:
    """Takes the list with this `number` or, with none, settles on the present one."""
    project, number = locked_project(project_id), request.POST.get("number", "")[:4]
    try:
        if "number" in request.POST:
            columns = project.columns.values_list("pk", flat=True)
            sources = project.sources.values_list("name", flat=True)
            require_consent(
                project, dropped_with(project, column_ids=columns, source_names=sources), request.POST
            )
            take_list(project, int(number) if number.isdecimal() else 0)
        else:
            Project.objects.filter(pk=project.pk).update(proposal=None)
    except InputError as error:
        return JsonResponse({"error": str(error)})
    except UnconfirmedError as unconfirmed:
        return unconfirmed.question()
    return JsonResponse({})
