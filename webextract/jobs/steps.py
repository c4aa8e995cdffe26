"""What the learn, teach and compare jobs do: load a run, call the engine, and store what it returns."""

from collections.abc import Sequence

from extraction.checks.scripts import wanting_scripts, with_causes
from extraction.evaluation import evaluate
from extraction.fetch import browser_problem
from extraction.pages import Page
from extraction.preview import propose, without_a_list
from extraction.saved.apply import apply_model
from extraction.types import Extraction, FailedSource
from webextract.jobs.cache import cached_for
from webextract.jobs.following import LookBack
from webextract.jobs.leases import Lease
from webextract.jobs.run_pages import PagesNeededError, RunPages
from webextract.jobs.scheduling import queue_linked, queue_rendering, record_method
from webextract.projects import linked_pages
from webextract.projects.answers import answers_for
from webextract.projects.applying import model_of
from webextract.projects.engine_corrections import EngineCorrections
from webextract.projects.models import Run, RunSource, Source, TaughtModel
from webextract.projects.proposals import adopt
from webextract.projects.refresh import empty_pages
from webextract.projects.refresh.anchors import follow_rewording
from webextract.projects.results import store_extraction, store_pages
from webextract.projects.runs import end_run, last_table
from webextract.projects.teacher_answers import TeacherAnswers
from webextract.projects.training import learn_run
from webextract.projects.unchanged import StoredTable


def learn_table(lease: Lease) -> None:
    try:
        _learn(lease)
    except PagesNeededError as needed:
        with lease.writing():
            queue_linked(lease.job.run, needed.addresses)
            lease.start_over()


def _learn(lease: Lease) -> None:
    lease.report("match")
    run, stored = lease.job.run, RunPages(lease.job.run)
    cached = cached_for(run, stored.arranged)
    pages = cached.pages
    if run.list_number:
        _take_list(lease, pages, run.list_number)
        return
    if not (run.examples or run.is_applied or (run.is_matching and run.cause != Run.Cause.MARK)):
        _offer_pages(lease, pages)
        return
    run.details_offer = stored.details_offer(pages)
    corrections = EngineCorrections.of(run)
    if run.is_applied:
        extraction = apply_model(model_of(run), pages, corrections.for_engine)
    else:
        extraction = learn_run(run, pages, corrections, cached.cache, lease.report).table
        cached.save(lease)
    table = last_table(run.project)
    look_back = LookBack(lease, table, pages, extraction) if table else None
    if look_back and look_back.start_over_if_outdated(stored):
        return
    with lease.writing():
        if look_back:
            look_back.note_renamed()
        if empty_pages.restore_lost_lists(run, pages, extraction) or follow_rewording(
            run, extraction, corrections
        ):
            lease.start_over()
            return
        if (wanting := _wanting_scripts(run, pages, extraction)) and not (problem := browser_problem()):
            for source in wanting:
                queue_rendering(source)
            lease.start_over()
            return
    if wanting:
        cause = f"The browser for rendering is missing. {problem}"
        extraction = with_causes(extraction, {source.position: cause for source in wanting})
    run.notes += linked_pages.stale_notes(run)
    texts = ["" if isinstance(page, FailedSource) else page.text for page in pages]
    with lease.ending():
        linked_pages.retire_unwanted(run)
        store_pages(run, pages)
        store_extraction(run, extraction, texts, corrections, cached.table)
        empty_pages.explain_shells(run, pages, extraction)
        if look_back:
            look_back.hand_on()
    cached.table = StoredTable(run.pk, extraction)


def _wanting_scripts(run: Run, pages: Sequence[Page | FailedSource], table: Extraction) -> list[RunSource]:
    """Learning from a correction asks no site again."""
    positions = () if run.is_retraining else wanting_scripts(pages, table)
    fetched = run.sources.filter(
        kind=Source.Kind.URL, source__isnull=False, always_render=False, stale_cause=""
    )
    return list(fetched.filter(position__in=positions))


def save_model(lease: Lease) -> None:
    """Learns the table again, from the checkpoint if that is still the table's."""
    run = lease.job.run
    cached = cached_for(run, RunPages(run).arranged)
    body = learn_run(run, cached.pages, EngineCorrections.of(run), cached.cache).model_file()
    with lease.ending():
        TaughtModel.objects.filter(run=run).update(body=body)


def try_method(lease: Lease) -> None:
    run, comparison = lease.job.run, lease.job.comparison
    assert comparison is not None
    assert comparison.next_method
    (evaluation,) = evaluate(
        run.examples_for_engine(),
        RunPages(run).arranged(),
        *answers_for(run, comparison.answers),
        [comparison.next_method],
        is_complete=comparison.answers.is_complete,
        key=run.chosen_key,
        rules=run.rules,
        cliques=run.cliques,
        strength=run.strength,
        match_columns=run.match_columns,
        teacher_answers=TeacherAnswers(run.project_id),
    )
    with lease.ending():
        record_method(comparison, vars(evaluation))


def _take_list(lease: Lease, pages: Sequence[Page | FailedSource], number: int) -> None:
    """The job then starts over, as a run of that list's columns and rows."""
    run, proposal = lease.job.run, propose(pages, number)
    if proposal:
        with lease.writing():
            adopt(run, proposal)
            lease.start_over()
        return
    extraction = without_a_list(pages)
    run.notes = ["No source shows a list."]
    with lease.ending():
        store_pages(run, pages)
        store_extraction(run, extraction, [""] * len(pages))
        empty_pages.explain_shells(run, pages, extraction)


def _offer_pages(lease: Lease, pages: Sequence[Page | FailedSource]) -> None:
    """For the user to mark an example on."""
    with lease.ending():
        store_pages(lease.job.run, pages)
        if any(isinstance(page, Page) for page in pages):
            end_run(lease.job.run, Run.State.LISTED)
        else:
            end_run(lease.job.run, Run.State.FAILED, ["No source gave a page to mark an example on."])
