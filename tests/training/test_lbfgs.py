import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from extraction.training.lbfgs import minimize


@pytest.mark.parametrize("seed", range(4))
def test_it_finds_the_bottom_of_an_ill_conditioned_bowl(seed):
    random = np.random.default_rng(seed)
    root = random.normal(size=(30, 20)) * np.logspace(0, 2, 20)
    matrix, pull = root.T @ root, random.normal(size=20)
    found, _ = minimize(
        lambda x: (x @ matrix @ x / 2 - pull @ x, matrix @ x - pull), np.zeros(20), 5000, 1e-15
    )
    assert found == pytest.approx(np.linalg.solve(matrix, pull), abs=1e-4)


def test_it_follows_a_bent_valley_and_says_when_it_ran_out_of_steps():
    def valley(x):
        return rosen(x), rosen_der(x)

    assert not minimize(valley, np.array([-1.2, 1.0]), 3, 1e-12)[1]
    found, converged = minimize(valley, np.array([-1.2, 1.0]), 200, 1e-12)
    assert converged
    assert found == pytest.approx([1, 1], abs=1e-4)
