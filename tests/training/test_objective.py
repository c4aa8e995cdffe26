import numpy as np
import pytest

from extraction.labels.label import Label
from extraction.training.objective import Agreement, Objective
from tests.support.enumeration import distribution
from tests.support.problems import small_problem


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("strength", [0, 0.4])
def test_the_whole_gradient_matches_finite_differences(share, strength):
    problem = small_problem()
    assert problem.cliques
    complete = Label(4, (), (), sequence=tuple(n % 3 for n in range(len(problem.entries[4]))))
    objective = Objective(
        problem.chains, [complete, *problem.labels], Agreement(problem.cliques, strength), share=share
    )
    random = np.random.default_rng(0)
    vector = random.normal(0, 0.1, objective.model.size)
    gradient = objective(vector)[1]
    for direction in random.normal(size=(6, len(vector))):
        slope = (objective(vector + 1e-6 * direction)[0] - objective(vector - 1e-6 * direction)[0]) / 2e-6
        assert gradient @ direction == pytest.approx(slope, rel=1e-4)


def test_a_complete_label_costs_its_labelings_negative_log_probability():
    problem = small_problem()
    sequence = tuple(n % 3 for n in range(len(problem.entries[4])))
    objective = Objective(problem.chains, [Label(4, (), (), sequence=sequence)], Agreement(), share=True)
    vector = np.random.default_rng(0).normal(0, 0.1, objective.model.size)
    probability = distribution(objective.layout, objective.model.scores(vector), 0)[sequence]
    assert objective(vector)[0] == pytest.approx(vector @ vector / 2 - 3 * np.log(probability))
