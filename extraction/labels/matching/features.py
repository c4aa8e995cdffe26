"""The evidence that a part is a column. No feature names a site, a subject or a column.

Each feature has the shape (parts, columns), or one that broadcasts to it.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz

from extraction.arrays import Floats
from extraction.labels.matching.captions import Captions
from extraction.labels.matching.profiles import FILLED, PLACING, SPREAD, Profiles, unit
from extraction.labels.matching.settings import SETTING
from extraction.labels.matching.topics import Topic
from extraction.labels.matching.wanted import Known, Wanted, spoken
from extraction.labels.matching.writing import TYPES, WRITING
from extraction.values.words import folded_words

Features = dict[str, Floats]

_WRITING, _SETTING = WRITING + SPREAD, SETTING + PLACING
_STRUCK, _NUMBERED = SETTING.index("struck"), SETTING.index("number before")
_TYPED = slice(len(TYPES))
_OWN_WRITING = (
    "words", "length", "opens in lower case", "ends in a small word", "has a colon", "has brackets",
    "initials", "capitals", "unbalanced", "has a separator", "has an at", "holds a date", "holds money",
    *SPREAD,
)  # fmt: skip
_COMPARED_SETTING = (
    "linked", "in a heading", "bold", "struck", "filled", "start", "share of the record",
    "is repeated unseen", "template words", "tokens before", "tokens after", "number before", "number after",
    "cut within", "dearer beside", "cheaper beside", "above",
)  # fmt: skip
_TOPIC_SCALE = 3
"""Cosines vary little, and fitting shrinks the weight that they would need."""
_STEM = 4
_RESPELLED = 82


def own_features(parts: Profiles) -> Features:
    """By part: how it is written and set, whatever the column."""
    found = dict(zip(_SETTING, parts.setting.T, strict=True)) | dict(
        zip(_WRITING, parts.writing.T, strict=True)
    )
    captions = zip(Captions._fields, parts.captions.T, strict=True)
    return found | {f"has a caption: {kind}": 1.0 * (texts != "") for kind, texts in captions}


def cheap_features(parts: Profiles, wanted: Wanted) -> Features:
    count, expected = len(wanted.columns), wanted.expected[0]
    shares, has_encoder = wanted.taught.shares(count), bool(wanted.encoder)
    found = {name: parts.setting[:, [n]] for n, name in enumerate(_SETTING)}
    found |= {name: parts.writing[:, [_WRITING.index(name)]] for name in _OWN_WRITING}
    found |= {
        "is the first column": np.eye(count)[:1],
        "distance from the column's place": abs(found["start"] - np.arange(count) / count),
        "is taught": shares.sum(axis=0, keepdims=True),
        "is taught on a page": (wanted.taught.profiles.setting[:, FILLED] > 0)[None] @ shares,
        "has an encoder": np.full((1, 1), has_encoder),
        "type as the name suggests": has_encoder * parts.writing[:, _TYPED] @ expected[:, _TYPED].T,
        "writing unlike the name's": has_encoder * abs(parts.writing[:, None] - expected).sum(axis=2) / 5,
        "length against the name's": has_encoder * (found["length"] - expected[:, _WRITING.index("length")]),
    }
    for kind, texts in zip(Captions._fields, parts.captions.T, strict=True):
        naming = _likenesses(texts, wanted.names)
        found |= {
            f"has a caption: {kind}": (texts != "")[:, None],
            f"named by: {kind}": naming,
            f"another named by: {kind}": best_of_others(naming),
        }
    found["named by the first record"] = _likenesses(
        np.array([text * (len(text) < 30) for text in parts.values[:, 0]], object), wanted.names
    )
    taught = {name: own @ shares for name, own in _compare(parts, wanted.taught.profiles).items()}
    for name in ("type", "writing", "shapes", "letters", "setting"):
        taught[f"{name}, against other columns"] = taught[name] - best_of_others(taught[name])
    # Where a caption names the column, it matters less that the site writes it otherwise.
    naming = np.max([found[f"named by: {kind}"] for kind in ("header", "before", "key")], axis=0)
    found["named, though unlike the taught"] = naming * (found["is taught"] - taught["writing"])
    found["named, and set off"] = naming * np.minimum(found["cut before"], found["cut after"])
    return found | {f"taught {name}": own for name, own in taught.items()}


def meaning_features(parts: Profiles, wanted: Wanted) -> Features:
    """All 0 without an encoder."""
    values, captions = wanted.value_vectors(parts), wanted.caption_vectors(parts)
    centres = values.mean(axis=1)
    own = unit(centres - wanted.name_model.components[-1]) * bool(wanted.encoder)
    found = {
        "meaning of the name": unit(centres) @ wanted.name_vectors.T,
        "meaning that the name suggests": own @ wanted.expected[1].T,
        "caption means the name": captions[:, 0] @ wanted.name_vectors.T,
        "markup means the name": captions[:, 1] @ wanted.name_vectors.T,
    } | {f"taught {name}": own for name, own in _compare_meanings(parts, wanted, wanted.taught).items()}
    found |= {f"{name}, against other columns": own - best_of_others(own) for name, own in found.items()}
    return found | {"oneness of meaning": np.linalg.norm(centres, axis=1, keepdims=True)}


def peer_features(parts: Profiles, wanted: Wanted, peers: Known) -> Features:
    """Against what the last round matched on the other sources."""
    count = len(wanted.columns)
    compared = _compare(parts, peers.profiles)
    kept = ("type", "writing", "shapes", "letters", "captions", "gap in length", "gap in start")
    found = {name: compared[name] @ peers.shares(count) for name in kept}
    found |= _compare_meanings(parts, wanted, peers)
    for name in ("writing", "meaning"):
        found[f"{name}, against other columns"] = found[name] - best_of_others(found[name])
    trust = np.tanh(np.bincount(peers.columns, peers.weights, count))[None]
    return {f"peers' {name}": own * trust for name, own in found.items()} | {"peers": trust}


def topic_features(topics: Sequence[Topic], wanted: Wanted) -> Features:
    """By list."""
    names, found = wanted.centre([", ".join(wanted.names)]), {}
    for kind, taught, own in zip(Topic._fields, wanted.topic, zip(*topics, strict=True), strict=True):
        centres = np.array([wanted.centre(texts) for texts in own])
        found[f"has taught {kind}"] = np.full(len(own), float(bool(taught and wanted.encoder)))
        found[f"{kind} like the taught"] = _TOPIC_SCALE * centres @ wanted.centre(taught)
        found[f"{kind} like the names"] = _TOPIC_SCALE * centres @ names
    return found


def _compare(parts: Profiles, known: Profiles) -> Features:
    """Shape (parts, known)."""
    gaps = parts.writing[:, None] - known.writing
    is_placed = known.setting[:, FILLED] > 0
    texts = [np.array([" ".join(row) for row in own.captions.tolist()], object) for own in (parts, known)]
    return {
        "type": parts.writing[:, _TYPED] @ known.writing[:, _TYPED].T,
        "writing": np.exp(-abs(gaps).sum(axis=2) / 4),
        "shapes": parts.shapes @ known.shapes.T,
        "letters": parts.letters @ known.letters.T,
        "captions": _likenesses(texts[0], texts[1].tolist()),
        "setting": is_placed * np.exp(-abs(parts.setting[:, None] - known.setting).sum(axis=2) / 6),
        "struck": parts.setting[:, [_STRUCK]] * known.setting[:, _STRUCK],
        "cheaper as taught": _cheapness(parts)[:, None] * _cheapness(known),
        "follows a number": parts.setting[:, [_NUMBERED]] * known.setting[:, _NUMBERED],
        "excess of length": gaps[:, :, _WRITING.index("length")],
        "excess of magnitude": gaps[:, :, _WRITING.index("magnitude")],
        **{f"gap in {name}": abs(gaps[:, :, n]) for n, name in enumerate(_WRITING)},
        **{
            f"gap in {name}": is_placed * abs(parts.setting[:, [n]] - known.setting[:, n])
            for name in _COMPARED_SETTING
            for n in [_SETTING.index(name)]
        },
    }


def _cheapness(profiles: Profiles) -> Floats:
    """From 1 for the lower of two amounts to -1 for the higher."""
    dearer, cheaper = (profiles.setting[:, SETTING.index(f"{own} beside")] for own in ("dearer", "cheaper"))
    return np.asarray(dearer - cheaper)


def _compare_meanings(parts: Profiles, wanted: Wanted, known: Known) -> Features:
    ones, others = wanted.value_vectors(parts), wanted.value_vectors(known.profiles)
    pairs = np.tensordot(ones, others, (2, 2))
    centres = [own.mean(axis=1) for own in (ones, others)]
    offsets = [unit(own - wanted.name_model.components[-1]) * bool(wanted.encoder) for own in centres]
    captions = np.tensordot(wanted.caption_vectors(parts), wanted.caption_vectors(known.profiles), (2, 2))
    found = {
        "meaning": unit(centres[0]) @ unit(centres[1]).T,
        "own meaning": offsets[0] @ offsets[1].T,
        "nearest meaning": pairs.max(axis=3).mean(axis=1),
        "meaning of captions": captions.max(axis=(1, 3)),
    }
    return {name: own @ known.shares(len(wanted.columns)) for name, own in found.items()}


def best_of_others(scores: Floats) -> Floats:
    """For each column, the part's highest score in another."""
    if scores.shape[1] < 2:
        return np.zeros_like(scores)
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return np.asarray(np.where(scores == best[:, None], second[:, None], best[:, None]))


def _likenesses(texts: np.ndarray, names: Sequence[str]) -> Floats:
    found = {text: [_likeness(text, name) for name in names] for text in set(texts)}
    return np.array([found[text] for text in texts], float).reshape(len(texts), len(names))


@lru_cache(maxsize=50_000)
def _likeness(caption: str, name: str) -> float:
    """1 for the same words. A word of the name that the caption lacks costs more than the reverse."""
    own, wanted = set(folded_words(spoken(caption))), set(folded_words(name))
    shared = sum(any(_are_akin(word, other) for other in own) for word in wanted)
    return shared / len(wanted) * (0.7 + 0.3 * min(shared / len(own), 1)) if shared else 0.0


def _are_akin(word: str, other: str) -> bool:
    if min(len(word), len(other)) < _STEM and (word + other).isascii():
        return word == other
    return word in other or word.startswith(other) or fuzz.ratio(word, other) >= _RESPELLED
