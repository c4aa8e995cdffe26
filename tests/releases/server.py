"""A server with accounts, of this checkout or of a release's, used only over HTTP."""

import json
from contextlib import contextmanager

import urllib3

from tests.support.processes import environment, wait_for, webextract_server


def with_accounts(data_dir, **variables):
    """The environment. No private address may be fetched, as the stored ones are of a site that is gone."""
    own = {
        "WEBEXTRACT_URL": "http://127.0.0.1",
        "WEBEXTRACT_SECRET_KEY": "a key for these tests alone " * 2,
        "WEBEXTRACT_ALLOWED_NETWORKS": "",
        "WEBEXTRACT_USER_REQUESTS": "100000",
    }
    return environment(data_dir, **own | variables)


@contextmanager
def serving(env, token, **options):
    with webextract_server(env, **options) as process, urllib3.PoolManager(retries=False) as pool:
        yield Api(process.url, token, pool)


class Api:
    def __init__(self, url, token, pool):
        self.url, self._token, self._pool = url, token, pool

    def fetch(self, path, method="GET", **options):
        headers = {"Authorization": f"Bearer {self._token}"}
        response = self._pool.request(method, self.url + path, headers=headers, **options)
        assert response.status < 300, f"{method} {path}: {response.status} {response.data[:500]}"
        return response.data

    def __call__(self, path, method="GET", body=None, **options):
        """Sends a request below /api/projects, and returns the answer's JSON."""
        return json.loads(self.fetch(f"/api/projects{path}", method, json=body, **options) or "null")

    def upload(self, path, name, body):
        return self(path, "POST", fields={"file": (name, body)})

    def finish(self, project):
        """Waits for the project's newest run, and returns it."""
        wait_for(lambda: not self(f"{project}/runs?limit=1")["items"][0]["is_active"], "the run to end")
        return self(f"{project}/runs/{self(project)['run']}")

    def table(self, project):
        """Each row's values by column."""
        rows = self(f"{project}/rows")["items"]
        return [{column: cell["value"] for column, cell in row["cells"].items()} for row in rows]
