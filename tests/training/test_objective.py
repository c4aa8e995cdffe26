import numpy as np
import pytest

from extraction.training.objective import Agreement, Objective
from tests.support.problems import small_problem


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("strength", [0, 0.4])
def test_the_whole_gradient_matches_finite_differences(share, strength):
    problem = small_problem()
    assert problem.cliques
    objective = Objective(problem.chains, problem.labels, Agreement(problem.cliques, strength), share=share)
    random = np.random.default_rng(0)
    vector = random.normal(0, 0.1, objective.model.size)
    gradient = objective(vector)[1]
    for direction in random.normal(size=(6, len(vector))):
        slope = (objective(vector + 1e-6 * direction)[0] - objective(vector - 1e-6 * direction)[0]) / 2e-6
        assert gradient @ direction == pytest.approx(slope, rel=1e-4)
