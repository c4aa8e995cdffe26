"""A run's stored inputs, given to the engine. Only workers import this, since it loads the kernels."""

from collections.abc import Sequence
from dataclasses import replace
from operator import mul

from extraction.corrections import Teach
from extraction.pages import Page
from extraction.pipeline import learn
from extraction.saved.cache import RunCache
from extraction.saved.run import FinishedRun
from extraction.types import Examples, FailedSource, Progress
from webextract.projects.advanced import advanced_of
from webextract.projects.engine_corrections import EngineCorrections
from webextract.projects.models import Run
from webextract.projects.refresh.renewed import renewed_answer
from webextract.projects.teacher_answers import TeacherAnswers


def learn_run(
    run: Run,
    pages: Sequence[Page | FailedSource],
    corrections: EngineCorrections,
    cache: RunCache,
    progress: Progress | None = None,
) -> FinishedRun:
    return learn(
        _shown_examples(run),
        pages,
        key=run.chosen_key,
        rules=run.rules,
        corrections=[renewed_answer(c, run) if isinstance(c, Teach) else c for c in corrections.for_engine],
        cache=cache,
        teacher_answers=TeacherAnswers(run.project_id),
        progress=progress,
        **{name: value for name, value in advanced_of(run).items() if name != "details"},
    )


def _shown_examples(run: Run) -> Examples:
    """Without the values that are known to be behind links, so that the list is still found by the others."""
    examples, hidden = run.examples_for_engine(), run.details_offer["columns"] if run.details_offer else ()
    is_shown = [name not in hidden for name in examples.columns]
    return replace(examples, rows=tuple(tuple(map(mul, row, is_shown)) for row in examples.rows))
