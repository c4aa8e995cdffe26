"""The best labelings of one record under the tabulated rules, exactly.

A labeling is a series of segments. A backward dynamic program gives each place's best completion under
the rules that are local to a segment. With that bound, A* runs over (place, fields used, last field), and
so meets the labelings in order, having paid for order and presence too.
"""

import heapq

import numpy as np

from extraction.arrays import Floats, Ints
from extraction.compiled import exact_kernel
from extraction.rules.tables import Costs

_MAX_NODES = 400_000


# Not the usual kernel, whose fast arithmetic may mishandle the infinite costs.
@exact_kernel
def best_under(
    segments: Floats, change: Floats, costs: Costs, count: int, margin: float
) -> tuple[Ints, Floats, bool]:
    """Up to `count` labelings within `margin` of the best, their scores, and whether the search finished.

    `segments[label, first, last]` is a segment's score, less its local costs.
    """
    labels, size = segments.shape[:2]
    entering, rest = np.full((size, labels), -np.inf), np.zeros((size + 1, labels))
    for first in range(size - 1, -1, -1):
        for label in range(labels):
            for last in range(first + 1, size + 1):
                entering[first, label] = max(
                    entering[first, label], segments[label, first, last] + rest[last, label]
                )
        for before in range(labels):
            rest[first, before] = -np.inf
            for label in range(labels):
                if label != before:
                    rest[first, before] = max(
                        rest[first, before], change[before, label] + entering[first, label]
                    )

    found, scores = np.zeros((count, size), np.int64), np.zeros(count)
    nodes = [(0, -1, 0, 0, -1, 0.0)]  # place, label, fields used, last field, parent, score
    queue, visits, kept = [(-np.inf, 0)], {(0, 0, 0, 0): 0}, 0
    while queue and kept < count:
        promise, node = heapq.heappop(queue)
        if kept and -promise < scores[0] - margin:
            break
        place, before, used, last_field, _, score = nodes[node]
        if place == size:
            scores[kept] = score
            while node:
                found[kept, : nodes[node][0]] = nodes[node][1]
                node = nodes[node][4]
            kept += 1
            continue
        state = (place, before, used, last_field)
        visits[state] = visits.get(state, 0) + 1
        if visits[state] > count:
            continue
        if len(nodes) > _MAX_NODES:
            return found[:kept], scores[:kept], False
        for label in range(labels):
            if label == before:
                continue
            opened = score + (change[before, label] if place else 0.0)
            for earlier in range(1, labels if label else 0):
                opened -= costs.orders[label, earlier] if used >> earlier & 1 else 0.0
            opened -= costs.ends[0, label] if not used else 0.0
            now_used, now_last = (used | 1 << label, label) if label else (used, last_field)
            for last in range(place + 1, size + 1):
                reached = opened + segments[label, place, last]
                if last == size:
                    reached -= costs.ends[1, now_last]
                    for row, (given, needed) in enumerate(costs.presences):
                        reached -= (
                            costs.presence_costs[row]
                            if now_used & given == given and not now_used & needed
                            else 0.0
                        )
                outlook = reached + rest[last, label]
                if outlook > -np.inf and not (kept and outlook < scores[0] - margin):
                    nodes.append((last, label, now_used, now_last, node, reached))
                    heapq.heappush(queue, (-outlook, len(nodes) - 1))
    return found[:kept], scores[:kept], True
