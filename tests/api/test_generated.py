"""Requests made up from the API's own schema, and bent at random, never get a server error."""

import json
import re
from random import Random
from urllib.parse import quote

import pytest

from tests.api.test_requests import OPERATIONS, SCHEMA
from tests.support.novels import COLUMNS, NOVELS, as_list
from webextract.projects.models import Column, Record, Row, Run, Source

TEXTS = [
    *COLUMNS, "", " ", "Emma", "1815", "a\0b", "\ud800", "=1+1", "<b>", "%", "x" * 3_000, "-1",
    "Year is a year", "Year matches /(/", "list", "http://[", "file:///a", as_list(NOVELS),
]  # fmt: skip
NUMBERS = [0, 1, 2, -1, 100, 2**31, 2**53 - 1, 2**63, 10**30]
ODD = [None, True, 1.5, float("inf"), [], {}, [[]], "\0", 2**64]
OWNERS = {"row": Row, "other": Row, "record": Record, "run": Run, "column": Column, "source": Source}


def made_up(random, schema, name=""):
    if random.random() < 0.04:
        return random.choice(ODD)
    if "$ref" in schema:
        return made_up(random, SCHEMA["components"]["schemas"][schema["$ref"].rpartition("/")[2]], name)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return made_up(random, random.choice(choices), name)
    if "enum" in schema or "const" in schema:
        return random.choice(schema.get("enum") or [schema["const"]])
    match schema.get("type"):
        case "object" if "properties" in schema:
            wanted = [
                key
                for key in schema["properties"]
                if key in schema.get("required", ()) or random.random() < 0.3
            ]
            return {key: made_up(random, schema["properties"][key], key) for key in wanted}
        case "object":
            return {random.choice(TEXTS[:4]): made_up(random, schema["additionalProperties"])}
        case "array" if "prefixItems" in schema:
            return [made_up(random, item) for item in schema["prefixItems"]]
        case "array":
            return [made_up(random, schema["items"]) for _ in range(random.choice((0, 1, 3, 3, 3, 3)))]
        case "integer" | "number":
            owner = OWNERS.get(name.removesuffix("_id"))
            real = list(owner.objects.values_list("pk", flat=True)) if owner and random.random() < 0.8 else []
            return random.choice(real or NUMBERS)
        case "boolean":
            return random.random() < 0.5
        case "string":
            return random.choice(COLUMNS if name == "column" else TEXTS)
    return None


@pytest.mark.parametrize("seed", range(3))
def test_no_request_breaks_the_server_or_its_jobs(caplog, client, path, seed, work):
    random, statuses = Random(seed), set()
    operations = [each for each in OPERATIONS if each != ("DELETE", "/api/projects/{project_id}")]
    for method, template in random.choices(
        operations + [("POST", "/api/projects/{project_id}/corrections")] * 8, k=250
    ):
        operation = SCHEMA["paths"][template][method.lower()]
        given = {
            each["name"]: made_up(random, each["schema"], each["name"]) for each in operation["parameters"]
        }
        given = {name: str(value).encode(errors="replace").decode() for name, value in given.items()}
        given["project_id"] = path[1:]
        address = re.sub("{(.*?)}", lambda part, given=given: quote(given.pop(part[1]), safe=""), template)
        query = {name: value for name, value in given.items() if random.random() < 0.3}
        schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
        body = json.dumps(made_up(random, schema)) if schema else ""
        response = client.generic(method, address, body, "application/json", query_params=query)
        assert response.status_code < 500, (method, address, query, body)
        statuses.add(response.status_code)
        if random.random() < 0.1:
            work()
    work()
    assert {200, 201, 202, 404, 422} <= statuses
    assert [record.getMessage() for record in caplog.records if record.exc_info] == []
