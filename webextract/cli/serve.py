"""`webextract serve`: migrate the database, start the embedded worker, and serve the pages."""

import argparse
import os
import signal
import socket
import sys
from contextlib import nullcontext

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError, connections
from waitress.server import create_server

from webextract.jobs.supervisor import embedded_worker

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", type=_loopback_host, default="127.0.0.1", help="127.0.0.1 (the default), localhost or ::1"
    )
    parser.add_argument("--port", type=_port, default=8000, help="8000 by default; 0 takes any free port")


def run(arguments: argparse.Namespace) -> int:
    host, is_ipv6 = arguments.host, ":" in arguments.host
    try:
        listener = socket.create_server(
            (host, arguments.port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        return _fail(f"Cannot listen on port {arguments.port} of {host}: {cause}. Try another --port.")

    with listener:
        os.environ["DJANGO_SETTINGS_MODULE"] = "webextract.settings"
        try:
            django.setup()
            call_command("migrate", verbosity=0)
        except ImproperlyConfigured as error:
            return _fail(str(error))
        except DatabaseError as error:
            return _fail(f"Cannot use the database: {error}")
        connections.close_all()

        server = create_server(get_wsgi_application(), sockets=[listener], threads=8)
        for stop in (signal.SIGINT, signal.SIGTERM):  # a shell starts background jobs with SIGINT ignored
            signal.signal(stop, signal.default_int_handler)
        with nullcontext() if settings.BROKER_URL else embedded_worker():
            address = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}/"
            print(f"WebExtract is running at {address} (Ctrl+C stops it)", flush=True)
            server.run()
    return 0


def _loopback_host(host: str) -> str:
    if host not in LOOPBACK_HOSTS:
        raise argparse.ArgumentTypeError(
            f"WebExtract has no accounts, so it serves only this machine: use {', '.join(LOOPBACK_HOSTS)}, "
            f"not {host}. From another machine, reach it through an SSH tunnel."
        )
    return host


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text}")
    return int(text)


def _fail(message: str) -> int:
    print(f"webextract: {message}", file=sys.stderr)
    return 1
