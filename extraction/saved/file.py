"""The model file: JSON, which is checked as any stranger's file must be."""

import json
from functools import cache
from math import isfinite

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from extraction.arrays import frozen
from extraction.errors import InputError
from extraction.limits import MAX_MODEL_BYTES
from extraction.rules import parse_rules
from extraction.saved.model import SavedModel

FORMAT = "webextract-model"
VERSION = 2
"""Version 2 added slots, headers, guesses and layouts, of which a file of version 1 has none."""


@cache
def _adapter() -> TypeAdapter[SavedModel]:
    return TypeAdapter(SavedModel)


def write_model(model: SavedModel) -> bytes:
    data = _adapter().dump_python(model, mode="json")
    for site in data["sites"]:  # sets come in no fixed order
        site["habits"]["fixtures"].sort()
        site["habits"]["captions"].sort()
    body = json.dumps({"format": FORMAT, "version": VERSION, **data}, separators=(",", ":")).encode()
    _check_size(body)
    return body


def read_model(body: bytes) -> SavedModel:
    """Raises InputError for anything but a whole model of a known version."""
    _check_size(body)
    try:
        data = from_json(body.decode("utf-8-sig"), allow_inf_nan=False)
    except ValueError:
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError("This is not a WebExtract model file, or it is cut short.")
    if data.get("version") not in (1, VERSION):
        raise InputError(f"The model has format version {data.get('version')!r:.20}. Upgrade WebExtract.")
    try:
        model = _adapter().validate_python(data)
        _check_agreement(model)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"The model file is damaged at “{place[:80]}”.") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"The model file is damaged: {error}") from None
    return model


def _check_size(body: bytes) -> None:
    if len(body) > MAX_MODEL_BYTES:
        raise InputError(f"A model file may have at most {MAX_MODEL_BYTES // 10**6} MB.")


def _check_agreement(model: SavedModel) -> None:
    """The kernels don't check their bounds, so every size is checked here."""
    columns = len(model.text.columns)
    names = [*model.text.columns, *(column.name for column in model.addresses)]
    names += filter(None, [model.examples.section_column])
    if len(set(names)) < len(names) or not set(model.key) <= set(model.examples.columns) <= set(names):
        raise ValueError("its columns don't agree.")
    if not (model.examples.rows and model.text.rows):
        raise ValueError("it has no examples.")
    if len(parse_rules(model.rules, model.text.columns)) != len(model.penalties):
        raise ValueError("its rules and their penalties don't agree.")
    for site in model.sites:
        widths = [
            {len(row) for rows in effects.values() for row in rows.values()} <= {width}
            for effects, width in zip(site.effects, (columns + 1, 2 * columns + 2), strict=True)
        ]
        if not all(widths) or (len(site.changes), len(site.filled), len(site.trust)) != (
            (columns + 1) ** 2, columns, columns
        ):  # fmt: skip
            raise ValueError("its weights don't match its columns.")
        if site.guess is not None and len(site.guess) != columns:
            raise ValueError("its matching doesn't match its columns.")
        shares = [*site.habits.regularity.values()]
        for pattern in site.patterns.values():
            shares += [pattern.trust, *pattern.weights.values()]
        if not all(isfinite(share) and 0 <= share <= 1 for share in shares) or not (
            set(site.habits.commonness.values()) <= {1, 2, 3} and all(p.trust for p in site.patterns.values())
        ):
            raise ValueError("a number is out of range.")
        if site.slots is not None and not (
            len(site.slots) == columns and site.template and site.template.is_whole
        ):
            raise ValueError("its slots don't match its template.")
        for style in site.lists:
            hash((*style.look.counts, frozen(style.headings)))
