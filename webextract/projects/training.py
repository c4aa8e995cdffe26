"""A run's stored inputs, given to the engine. Only workers import this, since it loads the kernels."""

from collections.abc import Sequence

from extraction.pages import Page
from extraction.pipeline import learn
from extraction.saved.cache import RunCache
from extraction.saved.run import FinishedRun
from extraction.types import FailedSource, Progress
from webextract.projects.advanced import advanced_of
from webextract.projects.engine_corrections import EngineCorrections
from webextract.projects.models import Run
from webextract.projects.teacher_answers import TeacherAnswers


def learn_run(
    run: Run,
    pages: Sequence[Page | FailedSource],
    corrections: EngineCorrections,
    cache: RunCache,
    progress: Progress | None = None,
) -> FinishedRun:
    return learn(
        run.examples_for_engine(),
        pages,
        key=run.chosen_key,
        rules=run.rules,
        corrections=corrections.for_engine,
        cache=cache,
        teacher_answers=TeacherAnswers(run.project_id),
        progress=progress,
        **{name: value for name, value in advanced_of(run).items() if name != "details"},
    )
