"""`webextract serve`: migrate the database, start the embedded worker, and serve the pages."""

import argparse
import os
import signal
import socket
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from waitress.server import create_server

from extraction.errors import InputError
from webextract.cli.installation import with_database
from webextract.jobs.supervisor import embedded_worker

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
THREADS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="127.0.0.1 by default; others need accounts")
    parser.add_argument("--port", type=_port, default=8000, help="8000 by default; 0 takes any free port")


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _serve(arguments.host, arguments.port))


def _serve(host: str, port: int) -> int:
    if host not in LOOPBACK_HOSTS and not settings.HAS_ACCOUNTS:
        raise InputError(
            f"Without accounts WebExtract serves only this machine: use {', '.join(LOOPBACK_HOSTS)}. "
            "To have accounts, set WEBEXTRACT_URL and WEBEXTRACT_SECRET_KEY."
        )
    connections.close_all()
    is_ipv6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"Cannot listen on port {port} of {host}: {cause}. Try another --port.") from None
    with listener:
        server = create_server(get_wsgi_application(), sockets=[listener], **_server_options())
        for stop in (signal.SIGINT, signal.SIGTERM):  # a shell starts background jobs with SIGINT ignored
            signal.signal(stop, signal.default_int_handler)
        with nullcontext() if settings.BROKER_URL else embedded_worker():
            address = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}/"
            public = f", for {settings.URL}" if settings.URL else ""
            print(f"WebExtract is running at {address}{public} (Ctrl+C stops it)", flush=True)
            server.run()
    return 0


def _server_options() -> dict[str, Any]:
    options = {
        "threads": THREADS,
        "connection_limit": 500,
        # Past this it refuses unread. Up to it, the application's own message says more.
        "max_request_body_size": 2 * settings.MAX_REQUEST_BYTES,
        "url_scheme": "https" if settings.IS_HTTPS else "http",
    }
    behind_proxy = {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.PROXIES,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    return options | behind_proxy if settings.HAS_ACCOUNTS and settings.PROXIES else options


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text}")
    return int(text)
