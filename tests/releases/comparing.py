"""Compares today's JSON with a release's. Keys may be added; each function yields what else has changed."""

_BY_COLUMN = ("cells", "values", "address_columns")
_ABSENT = object()


def changed_values(old, new, place=""):
    if isinstance(old, dict) and isinstance(new, dict):
        if place.endswith(_BY_COLUMN) and new.keys() - old.keys():
            yield f"{place} has gained {sorted(new.keys() - old.keys())}"
        for key, value in old.items():
            if key in new:
                yield from changed_values(value, new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, pair in enumerate(zip(old, new, strict=True)):
            yield from changed_values(*pair, f"{place}[{position}]")
    elif old != new:
        yield f"{place} was {old!r}, and is {new!r}"


def changed_shapes(olds, new, place=""):
    """`olds` are all the values that the release had at this place. An object's attributes count as keys."""
    kinds = {_kind(old) for old in olds} - {"null"}
    if not kinds or (new is None and None in olds):
        return
    olds = [old for old in olds if old is not None]
    if _kind(new) not in kinds:
        yield f"{place} was {' or '.join(sorted(kinds))}, and is {_kind(new)}"
    elif _kind(new) == "list":
        for item in new:
            yield from changed_shapes([each for old in olds for each in old], item, f"{place}[]")
    elif place.endswith(_BY_COLUMN):
        for item in new.values():
            yield from changed_shapes([each for old in olds for each in old.values()], item, f"{place}.*")
    elif _kind(new) == "object":
        for key in set.intersection(*map(set, olds)):
            value = new.get(key, _ABSENT) if isinstance(new, dict) else getattr(new, key, _ABSENT)
            if value is _ABSENT:
                yield f"{place}.{key} is gone"
            else:
                yield from changed_shapes([old[key] for old in olds], value, f"{place}.{key}")


def _kind(value):
    kinds = {"null": type(None), "boolean": bool, "number": int | float, "text": str, "list": list | tuple}
    return next((name for name, types in kinds.items() if isinstance(value, types)), "object")
