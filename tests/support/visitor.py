"""Uses a running server over HTTP, as a browser without scripts would."""

from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.support.novels import csv_rows
from tests.support.processes import wait_for


class Visitor:
    def __init__(self, server_url):
        self._server_url = server_url
        self._cookies = CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._cookies))

    def get(self, path):
        with self._opener.open(self._server_url + path) as response:
            return response.read()

    def sign_in(self, username, password):
        self.post("/sign-in/", {"username": username, "password": password})

    def post(self, path, fields=None):
        """Returns the path that the answer leads to."""
        self.get("/projects/new/")
        (token,) = (cookie.value for cookie in self._cookies if "csrf" in cookie.name)
        body = urlencode({"csrfmiddlewaretoken": token, **(fields or {})}, doseq=True).encode()
        with self._opener.open(self._server_url + path, body) as response:
            return response.url.removeprefix(self._server_url)

    def finished_table(self, project_path):
        wait_for(lambda: b"Run again" in self.get(project_path), "the run to end")
        return csv_rows(self.get(project_path + "table.csv"))
