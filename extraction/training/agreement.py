"""The cliques that training uses, and their weight."""

from collections import Counter
from collections.abc import Sequence

from extraction.agreement.cliques import Clique
from extraction.arrays import spread_evenly
from extraction.training.objective import Agreement
from extraction.training.problem import Problem

_STRENGTH = 0.3
_RECORDS_PER_SOURCE = 40


def agreement_for(problem: Problem, labelled: float, per_source: int = _RECORDS_PER_SOURCE) -> Agreement:
    """λ keeps the agreement term a fixed fraction of the labelled one, however many records there are."""
    cliques = _sample(problem, problem.cliques, per_source)
    records = {record for clique in cliques for record, _ in clique.members}
    chosen = problem.options.strength
    return Agreement(
        cliques, _STRENGTH * labelled / max(len(records), labelled) if chosen is None else chosen
    )


def _sample(problem: Problem, cliques: Sequence[Clique], per_source: int) -> list[Clique]:
    """A few dozen records teach a source's style, so training time need not grow with its length."""
    sources = problem.sources.tolist()
    cluster_of = {record: cluster[0] for cluster in problem.clusters for record in cluster}
    groups: dict[int, list[Clique]] = {}
    for clique in cliques:
        record = clique.members[0][0]
        groups.setdefault(cluster_of.get(record, record), []).append(clique)
    taken: Counter[int] = Counter()
    sample = []
    for name in spread_evenly(list(groups)):
        holders = [sources[r] for r in {record for clique in groups[name] for record, _ in clique.members}]
        if min(taken[source] for source in holders) < per_source:
            taken.update(holders)
            sample += groups[name]
    return sample
