"""Untaught sources are matched side by side. Each round sees what the last found, there and on the others."""

from collections.abc import Sequence

from extraction.arrays import Floats
from extraction.labels.matching.assignment import Assignment
from extraction.labels.matching.scoring import Scores, Shortlist
from extraction.labels.matching.wanted import Known
from extraction.labels.matching.weights import Weights

ROUNDS = 3


def assign_all(shortlists: Sequence[Shortlist], weights: Weights, rounds: int = ROUNDS) -> list[Assignment]:
    found: list[Assignment] = []
    for _ in range(rounds):
        known = [own.known() for own in found]
        guesses = [own.scores.probabilities for own in found] or [own.first_guess for own in shortlists]
        found = [
            _assign(shortlist, Known.join(known[:number] + known[number + 1 :]), guess, weights)
            for number, (shortlist, guess) in enumerate(zip(shortlists, guesses, strict=True))
        ]
    return found


def _assign(shortlist: Shortlist, peers: Known, guess: Floats, weights: Weights) -> Assignment:
    scores = Scores.of(shortlist, peers, guess, weights.parts)
    probabilities = scores.list_probabilities(weights.lists)
    return Assignment(scores, probabilities, int(probabilities.argmax()))
