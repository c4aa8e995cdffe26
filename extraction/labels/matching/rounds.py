"""All untaught sources are matched side by side, and each round sees what the last found on the others."""

from collections.abc import Sequence

from extraction.labels.matching.assignment import Assignment
from extraction.labels.matching.scoring import Scores, Shortlist
from extraction.labels.matching.wanted import Known
from extraction.labels.matching.weights import Weights

ROUNDS = 3


def assign_all(shortlists: Sequence[Shortlist], weights: Weights, rounds: int = ROUNDS) -> list[Assignment]:
    found: list[Assignment] = []
    for _ in range(rounds if len(shortlists) > 1 else 1):
        known = [own.known() for own in found]
        found = [
            assign(shortlist, Known.join(known[:number] + known[number + 1 :]), weights)
            for number, shortlist in enumerate(shortlists)
        ]
    return found


def assign(shortlist: Shortlist, peers: Known, weights: Weights) -> Assignment:
    scores = Scores.of(shortlist, peers, weights.parts)
    probabilities = scores.list_probabilities(weights.lists)
    return Assignment(scores, probabilities, int(probabilities.argmax()))
