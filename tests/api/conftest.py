import pytest

from tests.app.conftest import client, site, work  # noqa: F401
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, as_table

NEW_PROJECT = {
    "name": "Novels",
    "columns": COLUMNS,
    "examples": EXAMPLES,
    "sources": [
        {"name": "list", "text": as_list(NOVELS[:6])},
        {"name": "table", "text": as_table(NOVELS[1:])},
    ],
}


@pytest.fixture
def api(client):  # noqa: F811
    """Sends a request below /api/projects, checks its status, and returns the answer's JSON."""

    def api(method, path, body=None, status=200):
        send = getattr(client, method.lower())
        options = {} if method == "GET" else {"content_type": "application/json"}
        response = send(f"/api/projects{path}", body, **options)
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    return api


@pytest.fixture
def new_project():
    return NEW_PROJECT


@pytest.fixture
def path(api, work):  # noqa: F811
    """Of a project that has its table."""
    project = api("POST", "", NEW_PROJECT, 201)
    work()
    return f"/{project['id']}"


@pytest.fixture
def values(api):
    def values(path, **query):
        rows = api("GET", f"{path}/rows", query)["items"]
        return [[cell["value"] for cell in row["cells"].values()] for row in rows]

    return values
