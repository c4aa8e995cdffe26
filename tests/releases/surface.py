"""What a program can rely on, as sets of one-line facts. A release's fixtures and the tests both use this.

Run as a script, it prints the facts of the WebExtract that is on the path.
"""

import inspect
import json
import re
from contextlib import redirect_stdout, suppress
from io import StringIO

import extraction
from webextract.cli import main


def python():
    """Returns what is offered, and what a caller must give."""
    offered, required = set(extraction.__all__), set()
    for name in ("extract", "apply", "Examples", "Snapshot"):
        for position, each in enumerate(inspect.signature(getattr(extraction, name)).parameters.values()):
            if each.kind in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
                continue
            offered.add(f"{name}({each.name})")
            if each.kind != each.KEYWORD_ONLY:
                offered.add(f"{name}({each.name}) is argument {position}")
            if each.default is each.empty:
                required.add(f"{name}({each.name})")
            else:
                offered.add(f"{name}({each.name}) defaults to {each.default!r}")
    return offered, required


def command_line():
    offered, required = set(), set()
    for command in re.findall(r"^ {4}([a-z][a-z-]+)", _help(), re.MULTILINE):
        text = _help(command)
        offered.add(command)
        for flag, value in re.findall(r"^ {2}(--[a-z-]+)(?: (\S+))?", text, re.MULTILINE):
            offered.add(f"{command} {flag}" + " VALUE" * bool(value))
            if value.startswith("{"):
                offered.update(f"{command} {flag} {choice}" for choice in value.strip("{}").split(","))
        usage = re.sub(r"\[[^]]*]", "", text.partition("\n\n")[0])
        required.update(f"{command} {flag}" for flag in re.findall(r"--[a-z-]+", usage))
    return offered, required


def _help(*words):
    with redirect_stdout(StringIO()) as text, suppress(SystemExit):
        main([*words, "--help"])
    return text.getvalue()


def api(schema):
    """From the OpenAPI schema. The names of its components are not public, so they are followed."""
    offered, required = set(), set()

    def walk(place, node, *, is_request):
        if "$ref" in node:
            node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]
        for variant in node.get("anyOf", []) + node.get("oneOf", []) + node.get("allOf", []):
            walk(place, variant, is_request=is_request)
        # An answer may stop being null, but a request that gave null must still be taken.
        if "type" in node and (is_request or node["type"] != "null"):
            offered.add(f"{place}: {node['type']}")
        offered.update(f"{place} = {value}" for value in _values(node))
        fields = node.get("properties", {})
        if is_request and "kind" in fields:
            for kind in _values(fields["kind"]):
                walk_fields(f"{place}({kind})", node, is_request)
        else:
            walk_fields(place, node, is_request)
        for key, mark in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(node.get(key), dict):
                walk(place + mark, node[key], is_request=is_request)

    def walk_fields(place, node, is_request):
        for name, field in node.get("properties", {}).items():
            walk(f"{place}.{name}", field, is_request=is_request)
            if is_request and name in node.get("required", ()):
                required.add(f"{place}.{name}")
        if is_request and node.get("properties"):
            # Marks the object as known: only a new kind of object may require new keys.
            offered.add(f"{place}.")

    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {path}"
            offered.add(f"{name} .")
            for each in operation.get("parameters", []):
                walk(f"{name} .{each['name']}", each["schema"], is_request=True)
                if each.get("required"):
                    required.add(f"{name} .{each['name']}")
            for media, content in operation.get("requestBody", {}).get("content", {}).items():
                walk(f"{name} takes {media} ", content["schema"], is_request=True)
            for status, answer in operation["responses"].items():
                offered.add(f"{name} gives {status}")
                for media, content in answer.get("content", {}).items():
                    walk(f"{name} gives {status} {media} ", content["schema"], is_request=False)
    return offered, required


def _values(node):
    return node.get("enum", [node["const"]] if "const" in node else [])


def as_json(facts):
    offered, required = facts
    return {"offered": sorted(offered), "required": sorted(required)}


if __name__ == "__main__":
    print(json.dumps({"python": as_json(python()), "command line": as_json(command_line())}))
