"""The data inside a page's scripts, found without running any of them."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import chompjs

from extraction.pages.data.documents import DECODER
from extraction.pages.nodes import Node, attribute

_ASSIGNMENT = re.compile(r"""([\w$]{1,60})["'\]]{0,2}\s*=\s*(?=[\[{]|JSON\.parse\(\s*["'])""")
_PARSED = re.compile(r"""JSON\.parse\(\s*("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""")
_OPENS_DATA = re.compile(r"""[\[\s]*\{\s*(?:"[^"]*"|'[^']*'|[\w$]+)\s*:|\[\s*\[""")
_FLIGHT = re.compile(r'self\.__next_f\.push\(\[1,\s*(?=")')
_FLIGHT_ROW = re.compile(r"(?m)^[0-9a-f]+:(?=[\[{])")
_MAX_LITERALS = 20
"""Of a page. Each may take a pass over the rest of its script, and a bundle of code has thousands."""
_LEAST_STATE = 60
"""In characters. Anything shorter is a setting."""
_LEAST_FIELDS = 4
"""An object with fewer is no record, unless it has others beside it."""
_MAX_DEPTH = 60


def data_in_scripts(root: Node) -> str:
    """One JSON object, with what each script holds under its name; "" if none holds anything."""
    found: dict[str, list[Any]] = {}
    flight, literals = [], iter(range(_MAX_LITERALS))
    for script in root.css("script"):
        kind, text = attribute(script, "type").lower(), script.text()
        with suppress(ValueError, RecursionError):
            if "ld+json" in kind:
                value = _literal(text, next((m.start() for m in re.finditer(r"[\[{]", text)), 0), literals)
                found.setdefault("ld", []).extend(value if isinstance(value, list) else [value])
            elif "json" in kind:
                value = DECODER.decode(text.strip().removeprefix("<!--").removesuffix("-->"))
                found.setdefault(attribute(script, "id") or "json", []).append(value)
            elif push := _FLIGHT.search(text):
                flight.append(DECODER.raw_decode(text, push.end())[0])
            else:
                for name, value in _assigned(text, literals):
                    found.setdefault(name, []).append(value)
    if rows := list(_flight_rows("".join(flight))):
        found["flight"] = rows
    found = {name: own for name, own in found.items() if name == "ld" or _has_records(own)}
    try:
        return json.dumps(found, separators=(",", ":")) if found else ""
    except RecursionError:
        return ""


def _assigned(script: str, literals: Iterator[int]) -> Iterator[tuple[str, Any]]:
    """As in `window.state = {...}`."""
    position = 0
    while found := _ASSIGNMENT.search(script, position):
        position = found.end()
        with suppress(ValueError):
            if quoted := _PARSED.match(script, position):
                position = quoted.end()
                yield found[1], DECODER.decode(chompjs.parse_js_object(f"[{quoted[1]}]")[0])
            elif _OPENS_DATA.match(script, position) and len(script) - position >= _LEAST_STATE:
                yield found[1], _literal(script, position, literals)


def _literal(script: str, start: int, literals: Iterator[int]) -> Any:
    """JSON or, while `literals` lasts, JavaScript's looser spelling of it. Raises ValueError."""
    try:
        return DECODER.raw_decode(script, start)[0]
    except ValueError:
        if next(literals, None) is None:
            raise
    return chompjs.parse_js_object(script[start:], loader=DECODER.decode)


def _flight_rows(stream: str) -> Iterator[Any]:
    """The arrays of records among the properties of the components that Next.js streams."""

    def arrays(value: Any, key: str, depth: int) -> Iterator[Any]:
        if isinstance(value, list) and len(value) > 1 and all(isinstance(own, dict) for own in value):
            yield {key: value}
        elif depth < _MAX_DEPTH and isinstance(value, dict | list):
            for name, own in value.items() if isinstance(value, dict) else ((key, each) for each in value):
                yield from arrays(own, name, depth + 1)

    for row in _FLIGHT_ROW.finditer(stream):
        with suppress(ValueError, RecursionError):
            yield from arrays(DECODER.raw_decode(stream, row.end())[0], "", 0)


def _has_records(values: list[Any]) -> bool:
    """Tokens and settings change with every fetch, and would make each look like news."""
    pending = list(values)
    while pending:
        members = own.values() if isinstance(own := pending.pop(), dict) else own
        inner = (
            [each for each in members if isinstance(each, dict | list)]
            if isinstance(own, dict | list)
            else []
        )
        if len(inner) > 1 or (isinstance(own, dict) and len(own) >= _LEAST_FIELDS):
            return True
        pending += inner
    return False


def may_hold(data: Sequence[str], value: str) -> bool:
    """A quick look, before the data is made a page. A number or a date may be in any format there."""
    words = re.findall("[a-z]{3,}", value.lower()) if not any(map(str.isdecimal, value)) else []
    return any(own and all(word in _lowered(own) for word in words) for own in data)


_lowered = lru_cache(maxsize=8)(str.lower)
