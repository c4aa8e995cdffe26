from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest

from extraction.options import Options
from extraction.training.methods import LEARNERS
from extraction.training.methods.em import BhattacharyyaBound, TrwBound, alternate
from extraction.training.objective import Agreement, Objective
from extraction.types import METHODS
from tests.support.pages import BOOKS, bullets, grid, run, values
from tests.support.problems import small_problem

COLLECTIVE = METHODS[METHODS.index("clique") : METHODS.index("factored-crf")]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_reads_two_tidy_pages_and_reports_their_overlap(method):
    table = run(
        bullets(BOOKS[:9], "<i>{}</i> – {} ({})"),
        bullets(BOOKS, "{1}; {0}; {2}"),
        method=method,
        examples=BOOKS[:6],
    )
    assert len(set(values(table.rows)) & set(BOOKS)) >= 12
    assert (table.method, table.training.clusters) == (method, 9)
    assert all(0 <= cell.confidence <= 1 for row in table.rows for cell in row.cells.values())
    assert table.training.cliques_per_record > 1


@pytest.mark.parametrize("method", COLLECTIVE)
def test_without_lambda_each_method_is_base_and_with_it_is_not(method):
    problem = small_problem()
    base = LEARNERS["base"](problem).scores.token
    assert np.array_equal(LEARNERS[method](replace(problem, options=Options(strength=0))).scores.token, base)
    assert not np.allclose(LEARNERS[method](problem).scores.token, base)


@pytest.mark.parametrize("bound", [TrwBound, BhattacharyyaBound])
def test_em_never_lowers_its_objective(bound):
    problem = small_problem()
    objective = Objective(problem.chains, problem.labels, Agreement(problem.cliques, 0.5, bound), share=False)
    found = [value for value, _ in islice(alternate(objective, np.zeros(objective.model.size)), 6)]
    assert all(later >= earlier - 1e-8 for earlier, later in pairwise(found))
    assert found[-1] > found[0]


def test_unigram_cliques_are_single_words():
    problem = small_problem(bullets(BOOKS[:9]), grid(BOOKS[2:]))
    assert {clique.length for clique in replace(problem, options=Options(cliques="unigrams")).cliques} == {1}
    assert max(clique.length for clique in problem.cliques) > 1
