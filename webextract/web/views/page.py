"""The Page tab: a stored page beside what was read from it, to mark examples on and to correct."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST, require_safe

from extraction.errors import InputError, SourceError
from extraction.pages.rebuilding import rebuild
from webextract.jobs.scheduling import start_run
from webextract.projects import marked_examples
from webextract.projects.applying import applies_model
from webextract.projects.dropping import dropped_by
from webextract.projects.marked_examples import MarkedExamples, draft_with
from webextract.projects.models import Run, RunSource
from webextract.web.dropping import UnconfirmedError, require_consent
from webextract.web.page_place import PagePlace
from webextract.web.page_readings import as_previewed, as_read
from webextract.web.views.overview import Overview, locked_project

_WITHOUT_RECORDS = (*Run.ACTIVE_STATES, Run.State.CANCELLED, Run.State.UNCHANGED)


@require_safe
def show_page(request: HttpRequest, project_id: int, source_id: int | None = None) -> HttpResponse:
    overview = Overview.of(project_id)
    project, sources = overview.project, _sources(overview)
    if source_id is None:
        source = _chosen(request, sources)
    else:
        source = _newest(
            request, get_object_or_404(RunSource, pk=source_id, run__project=project_id), sources
        )
    context: dict[str, object] = {"overview": overview, "sources": sources, "source": source}
    try:
        if source and source.snapshot_id:
            place = PagePlace.of(source, request.GET)
            text_columns = project.columns.filter(link_of=None, is_section=False)
            columns = text_columns.exclude(pk__in=list(source.run.address_columns)).values_list("pk", "name")
            context |= {
                "place": place,
                "markup": mark_safe(rebuild(place.stored.page, place.part)),
                "text": place.stored.page.text[place.part.start : place.part.end],
                "readings": as_read(place, list(columns)),
                "own_query": place.query(part=place.part_number),
                "data_query": place.query(data=int(not place.stored.is_data)),
                "can_mark": not applies_model(project),
                "example_count": project.examples.count(),
            }
    except SourceError as error:
        context["problem"] = str(error)
    return render(request, "page/page.html", context)


@require_POST
def preview_examples(request: HttpRequest, project_id: int) -> HttpResponse:
    overview = Overview.of(project_id)
    try:
        place, marked = _marked(request, overview)
        reading = marked_examples.preview(overview.project, place.stored, marked, place.part)
    except (InputError, SourceError) as error:
        return JsonResponse({"error": str(error)})
    return JsonResponse(as_previewed(reading, marked.columns))


@require_POST
def save_examples(request: HttpRequest, project_id: int) -> HttpResponse:
    try:
        place, marked = _marked(request, Overview.of(project_id))
        with transaction.atomic():
            project = locked_project(project_id)
            require_consent(project, dropped_by(project, draft_with(project, marked)), request.POST)
            start_run(marked_examples.save(project, place.stored, marked))
    except UnconfirmedError as unconfirmed:
        return unconfirmed.question()
    except (InputError, SourceError) as error:
        return JsonResponse({"error": str(error)})
    return JsonResponse({})


def _marked(request: HttpRequest, overview: Overview) -> tuple[PagePlace, MarkedExamples]:
    if applies_model(overview.project):
        raise InputError("A saved model reads this project’s sources, so it takes no examples.")
    if not (source := _chosen(request, _sources(overview))):
        raise Http404
    return PagePlace.of(source, request.GET), MarkedExamples.read(request.POST.get("marks", ""))


def _sources(overview: Overview) -> list[RunSource]:
    """Of the newest run that has read its pages."""
    run = overview.project.runs.exclude(state__in=_WITHOUT_RECORDS).first()
    return list(run.sources.all()) if run else []


def _chosen(request: HttpRequest, sources: list[RunSource]) -> RunSource | None:
    asked = (source for source in sources if str(source.position) == request.GET.get("source"))
    stored = (source for source in sources if source.snapshot_id)
    return next(asked, None) or next(stored, None) or next(iter(sources), None)


def _newest(request: HttpRequest, asked: RunSource, sources: list[RunSource]) -> RunSource:
    """The address outlasts its run, unless it names a record that only that run has."""
    newest = next((source for source in sources if source.name == asked.name), asked)
    digest = request.GET.get("record", "")[:16].replace("\0", "")
    return newest if not digest or newest.records.filter(digest=digest).exists() else asked
