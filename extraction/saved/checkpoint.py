"""A run's cache as plain data: the chosen records, and the weights and labels of the last round.

It is a cache. One that another version of the engine wrote is ignored.
"""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple
from functools import cache
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from extraction.arrays import frozen
from extraction.crf.model import Weights
from extraction.labels.fields import Fields, FieldValue
from extraction.labels.label import Label
from extraction.labels.matching.matches import Matches
from extraction.pages import Page
from extraction.pages.model import Part
from extraction.records.choose import Chosen
from extraction.records.find import Match
from extraction.records.listing import Listing
from extraction.records.outline import Heading
from extraction.records.scope import Scopes
from extraction.rerank.auto import Draft
from extraction.training.problem import Problem
from extraction.training.profiles import Profiles
from extraction.training.rounds import Trained, conclude
from extraction.training.rulebook import Findings


@cache
def _engine_version() -> bytes:
    """Of the engine's own files, since any change to them may renumber the features."""
    paths = sorted(Path(__file__).parents[1].rglob("*.py"))
    return blake2b(b"".join(path.read_bytes() for path in paths), digest_size=16).digest()


def write_bundle(matches: Matches | None, checkpoints: Mapping[str, bytes]) -> bytes:
    """A line of JSON, and then the checkpoints."""
    sizes = {name: len(body) for name, body in checkpoints.items()}
    head = json.dumps({"matches": matches and asdict(matches), "sizes": sizes})
    return b"".join((_engine_version(), head.encode(), b"\n", *checkpoints.values()))


def read_bundle(stored: bytes) -> tuple[Matches | None, dict[str, bytes]]:
    if not stored or not stored.startswith(_engine_version()):
        return None, {}
    file = BytesIO(stored.removeprefix(_engine_version()))
    head = json.loads(file.readline())
    checkpoints = {name: file.read(size) for name, size in head["sizes"].items()}
    return head["matches"] and Matches.from_json(head["matches"]), checkpoints


def write_checkpoint(scopes: Mapping[int, Scopes], draft: Draft) -> bytes:
    last, known, findings = draft
    labels, separators, weights, converged, before = last.trained
    data = {
        "scopes": [(number, own.chosen, own.lists) for number, own in scopes.items()],
        "records": _name_of_records(last.problem),
        "labels": [astuple(label) for label in labels],
        "converged": converged,
        "repeats": list(known.repeats.items()),
        "penalties": findings.penalties,
        "changed": [(rule, sorted(records)) for rule, records in findings.changed.items()],
    }
    arrays = [
        np.frombuffer(json.dumps(data).encode(), np.uint8),
        *(separators, known.spans, known.probabilities, *weights),
        *((before.spans, before.probabilities) if before else ()),
    ]
    file = BytesIO()
    for array in arrays:
        np.save(file, array, allow_pickle=False)
    return zlib.compress(file.getbuffer(), 1)


class Checkpoint:
    def __init__(self, body: bytes) -> None:
        file, arrays = BytesIO(body), []
        while file.tell() < len(body):
            arrays.append(np.load(file, allow_pickle=False))
        self._data, self._arrays = json.loads(arrays[0].tobytes()), arrays[1:]

    @classmethod
    def read(cls, stored: bytes) -> "Checkpoint | None":
        return cls(zlib.decompress(stored)) if stored else None

    def scopes(self, pages: Mapping[int, Page]) -> dict[int, Scopes]:
        return {
            number: Scopes(
                pages[number],
                Listing(pages[number], _choices(chosen)) if chosen else None,
                {name: _choices(records) for name, records in lists.items()},
            )
            for number, chosen, lists in self._data["scopes"]
        }

    def draft(self, problem: Problem) -> Draft | None:
        """None if the problem has other records, as when the user has since included another list."""
        data = self._data
        if data["records"] != _name_of_records(problem):
            return None
        separators, spans, probabilities, *rest = self._arrays
        weights, before = rest[: len(Weights._fields)], rest[len(Weights._fields) :]
        labels = [
            Label(record, tuple(match and Match(*match) for match in places), *map(frozen, others))
            for record, places, *others in data["labels"]
        ]
        trained = Trained(
            labels,
            separators,
            Weights(*weights),
            data["converged"],
            Fields(before[0], before[1]) if before else None,
        )
        repeats = {record: [FieldValue(*value) for value in values] for record, values in data["repeats"]}
        findings = Findings(data["penalties"])
        findings.changed.update((rule, set(records)) for rule, records in data["changed"])
        last = conclude(problem, Profiles(problem), trained)
        return Draft(last, Fields(spans, probabilities, repeats), findings)


def _choices(stored: Sequence[Any]) -> list[Chosen]:
    return [
        Chosen(
            tuple(map(Part._make, parts)),
            style,
            likeness,
            family,
            tuple(Heading(*frozen(h)) for h in headings),
        )
        for parts, style, likeness, family, headings in stored
    ]


def _name_of_records(problem: Problem) -> str:
    places = [(own.page.name, [choice.parts[-1].first for choice in own.choices]) for own in problem.listings]
    return blake2b(json.dumps([places, sorted(problem.pins.items())]).encode(), digest_size=16).hexdigest()
