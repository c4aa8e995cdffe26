"""A refresh that has lost a column or its examples. Only workers import this, since it loads the kernels.

The last table's model needs no examples, so it shows whether they are at fault, or the pages.
"""

from collections.abc import Callable, Iterable, Sequence

from extraction.pages import Page
from extraction.pages.layout import Layout
from extraction.saved.apply import apply_model
from extraction.saved.cache import RunCache
from extraction.saved.file import read_model
from extraction.types import Extraction, FailedSource, InputError
from webextract.projects.engine_corrections import EngineCorrections
from webextract.projects.models import Correction, Run
from webextract.projects.refresh.empty_pages import restore_lost_lists
from webextract.projects.refresh.renewal import renew_answer, renew_examples
from webextract.projects.training import learn_run

Pages = Sequence[Page | FailedSource]


def read_as_before(
    table: Run, old_pages: Pages, arrange: Callable[[list[Layout]], Pages]
) -> Extraction | None:
    """The new pages, as the model of `table` reads them. None if it gives no model."""
    try:
        model = learn_run(table, old_pages, EngineCorrections.of(table), RunCache()).model_file()
    except InputError:
        return None
    saved = read_model(model)
    return apply_model(saved, arrange(saved.layouts))


def recover(
    table: Run, run: Run, pages: Pages, learned: Extraction, read: Extraction, lost: Iterable[int]
) -> bool:
    """True if it has changed the run's pages, examples or answers. The caller holds the project's lock."""
    fitting = [source for source in lost if not read.sources[source].misfit]
    if fitting and restore_lost_lists(run, pages, read):
        return True
    # A guess must not become an example that the user never saw.
    guessed = {source.name for source in table.sources.all() if source.is_matched}
    taught = {read.sources[at].name: at for at in fitting if read.sources[at].name not in guessed}
    said = run.project.corrections.filter(kind=Correction.Kind.TEACH, source__in=taught)
    answers = {each.source: each for each in said if each.pk in table.correction_ids}
    renewed = [renew_answer(answer, run, read.sources[taught[name]]) for name, answer in answers.items()]
    others = [at for name, at in taught.items() if name not in answers]
    return bool(others and run.examples and renew_examples(table, run, learned, read, others)) or any(renewed)
