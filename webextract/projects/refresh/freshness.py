"""Fetching sources again, and what stands when that brings nothing new, or fails.

Callers that change something hold the project's lock.
"""

from typing import Any

from django.db.models import QuerySet

from webextract.projects import linked_pages
from webextract.projects.advanced import advanced_of
from webextract.projects.models import Run, RunSource, Source

MAX_LINKED_FAILURES = 20
LOST_LIST = (
    "no longer shows the list, or any of your examples. "
    "If the list is there, add one of its rows as an example."
)


def mark_due(sources: QuerySet[Source]) -> None:
    """The next run fetches them again. Until that succeeds they keep their pages."""
    # A page that the user pasted in place of a failed fetch has no address, and stays.
    sources.filter(kind=Source.Kind.URL).exclude(snapshot__url="").update(is_due=True, fetched_ids=[])


def end_fetch(source: RunSource, **outcome: Any) -> None:
    """Gives the run's source and the project's alike these values of `StoredPages`."""
    for name, value in outcome.items():
        setattr(source, name, value)
    source.state, source.activity = RunSource.State.READ, ""
    source.save(update_fields=[*outcome, "state", "activity"])
    Source.objects.filter(pk=source.source_id or 0).update(**outcome, is_due=False, fetched_ids=[])


def stale_sources(run: Run) -> list[RunSource]:
    """Those whose records come from an earlier copy than was asked for."""
    return list(run.sources.exclude(stale_cause="").filter(used_count__gt=0).defer("regions"))


def failed_fetches(run: Run) -> list[dict[str, str]]:
    """As `Run.failures` holds them."""
    asked = run.sources.filter(is_due=True).defer("regions")
    causes = [
        (each.name, (each.stale_cause or each.page_error) if each.snapshot_id else each.error)
        for each in asked
    ]
    linked = linked_pages.read_by(run).filter(asked_run=run.number).exclude(error="").exclude(snapshot=None)
    causes += linked.order_by("pk").values_list("address", "error")[:MAX_LINKED_FAILURES]
    return [{"source": name, "cause": cause} for name, cause in causes if cause]


def teaching_of(run: Run) -> tuple[object, ...]:
    """What the user gave it, besides the examples."""
    sources = list(run.sources.values_list("source_id", "name"))
    return run.columns, run.correction_ids, run.nonteaching_ids, run.rules, advanced_of(run), sources


def has_same_examples(run: Run, table: Run) -> bool:
    """As the user typed them. A run renews only those that it shares with the table."""
    return bool(run.examples == table.examples or run.renewals != table.renewals)


def reads_the_same(run: Run, table: Run) -> bool:
    """The same inputs give the same table, so such a run has nothing to learn."""

    def inputs(each: Run) -> tuple[object, ...]:
        pages = [source.snapshot_ids for source in each.sources.all()]
        return teaching_of(each), each.examples, each.renewals, pages

    has_news = linked_pages.pending(run).exists() or linked_pages.have_changed(run, table)
    return inputs(run) == inputs(table) and not has_news


def carry_over(run: Run, table: Run) -> None:
    """For runs that read the same: the table learns how fresh it is, and the run what its sources gave."""
    for new, old in zip(run.sources.all(), table.sources.all(), strict=True):
        failure = {} if new.snapshot_id else {"error": new.error}
        table.sources.filter(pk=old.pk).update(**new.stored_pages(), **failure)
        given = (
            "used_count",
            "rejected_count",
            "examples_found",
            "needs_example",
            "misfit",
            "formats",
            "sheets",
            "next_url",
            "counted_pages",
            "is_cut_short",
            "layout",
            "failed_pages",
            "origin",
            "matching",
        )
        kept = (*given, "state", "error") if new.snapshot_id else given
        run.sources.filter(pk=new.pk).update(**{name: getattr(old, name) for name in kept})
    run.row_count, run.key, run.types = table.row_count, table.key, table.types
    run.save(update_fields=["row_count", "key", "types"])
