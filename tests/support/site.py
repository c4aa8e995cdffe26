"""A small web site on loopback.

with Site() as site:
    url = site.page("/books", "<ul><li>Emma</li></ul>")
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOOPBACK = "127.0.0.1/32"
"""The network to allow, so that the fetcher may reach a Site."""


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message
    method: str
    body: bytes
    time: float
    """When it arrived, by time.monotonic."""


class Site:
    """Serves its routes, answers 404 to the rest, and records every request."""

    def __init__(self, tls=None):
        self.routes = {}
        """Path -> a function that is given the request's BaseHTTPRequestHandler, and answers."""
        self.requests = []
        self.closing = threading.Event()
        """Set when the site shuts down: a route that stalls waits on this."""
        self._scheme = "https" if tls else "http"
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self):
        """The paths requested so far, in order."""
        return [request.path for request in self.requests]

    def url(self, path="/", host="127.0.0.1"):
        return f"{self._scheme}://{host}:{self.port}{path}"

    def route(self, path, answer):
        """Let `answer(handler)` serve a path. Like the methods below, returns its URL."""
        self.routes[path] = answer
        return self.url(path)

    def page(self, path, body="", *, status=200, content_type="text/html; charset=utf-8", headers=None):
        body = body.encode() if isinstance(body, str) else body
        fields = {"Content-Type": content_type, "Content-Length": len(body), **(headers or {})}

        def answer(handler):
            handler.send_response(status)
            for name, value in fields.items():
                if value is not None:
                    handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(body)

        return self.route(path, answer)

    def sequence(self, path, *answers):
        """Serve each answer once, then keep to the last. An answer is a dict of `page`'s arguments."""
        remaining = []
        for answer in answers:
            self.page(path, **answer)
            remaining.append(self.routes[path])
        return self.route(
            path, lambda handler: (remaining.pop(0) if remaining[1:] else remaining[0])(handler)
        )

    def redirect(self, path, location, status=302):
        return self.page(path, status=status, headers={"Location": location})


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.requests.append(Request(self.path, self.headers, self.command, body, time.monotonic()))
        # The client hangs up on an answer that is too slow or too large.
        with suppress(OSError):
            if self.path in site.routes:
                site.routes[self.path](self)
            else:
                self.send_error(404)

    def do_OPTIONS(self):
        self.do_GET()

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass
