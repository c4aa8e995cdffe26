"""Whether a change that was right in one record is right in another."""

import numpy as np

from extraction.arrays import Floats, expit
from extraction.network import Network
from extraction.propagation.baseline import Features

_CLEAR_LEAD = 0.4
"""With less, the record is about as like one that is known to be right as like the corrected one."""
_SURE, _IF_CLOSE = 0.9, 0.3
"""Such a record changes only if the network is sure. Nearly all spoiled cells of the benchmark were these."""
_SAME_PLACE, _SIMILAR_PLACE = 0.8, 0.6
_IF_REPEATED = 0.75
"""How often a plain repeat of the user's change was right where the network doubted it."""


def judge_proposals(features: Features, fitted: Network) -> Floats:
    """The probability of each. The network was fitted on mistakes, and can't know a user's own wishes."""
    is_clear = {
        name: features[f"lead over {name}"] > _CLEAR_LEAD
        for name in ("an answer", "an example", "another source")
    }
    # Other sources often cut a value short, so they say nothing against a longer one that the user wants.
    is_longer = features["lengthens"] > 0
    is_clear["another source"] |= (
        is_longer & (features["teacher's old is shared"] > 0) & is_clear["an example"]
    )
    chances = expit(fitted.log_odds(features))
    chances = np.where(is_clear["another source"] | (chances > _SURE), chances, chances * _IF_CLOSE)

    has_company = features["answers alike"] > 0
    least = np.where(is_longer & is_clear["another source"], _SIMILAR_PLACE, _SAME_PLACE)
    in_same_place = (features["likeness"] > least) & (is_clear["an example"] | has_company)
    slots = np.minimum.reduce(
        [features[name] for name in ("at slots' ends", "new slot inside", "old slot inside")]
    )
    in_same_slots = has_company & (slots == 1) & ~is_longer & (features["shortens"] == 0)
    is_repeat = (
        (features["same move"] > 0) & (features["behind the record's best"] == 0) & is_clear["an answer"]
    )
    chances = np.maximum(chances, _IF_REPEATED * (is_repeat & (in_same_place | in_same_slots)))
    # Where a page swaps its order, records that look alike are read rightly both ways.
    is_swap = (features["displaces"] > 0) & ~is_clear["another source"]
    is_unrefuted = (is_clear["an answer"] | has_company) & ~is_swap
    return np.asarray(chances * is_unrefuted * (1 - features["takes from another column"]))
