"""Django's settings. All that an operator can change is a WEBEXTRACT_* variable (docs/deployment.md)."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key

from extraction.fetch import parse_interval, parse_networks
from extraction.types import MAX_COLUMNS, MAX_EXAMPLES, MAX_SOURCES

Value = TypeVar("Value")


def _read(variable: str, parse: Callable[[str], Value], default: str = "") -> Value:
    try:
        return parse(os.environ.get(variable) or default)
    except (ValueError, OSError) as error:
        raise ImproperlyConfigured(f"{variable} cannot be used: {error}") from error


def _sqlite_in(directory: str) -> dict[str, Any]:
    path = Path(directory).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path / "webextract.sqlite3",
        # Pages read while the worker writes, and writers queue up instead of failing midway.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        },
    }


def _postgresql(url: str) -> dict[str, Any] | None:
    if not url:
        return None
    if urlsplit(url).scheme not in ("postgres", "postgresql"):
        raise ValueError("it must start with postgresql://")
    return dict(dj_database_url.parse(url))


def _redis(url: str) -> str:
    if url and urlsplit(url).scheme not in ("redis", "rediss"):
        raise ValueError("it must start with redis:// or rediss://")
    return url


HOST_INTERVAL = _read("WEBEXTRACT_HOST_INTERVAL", parse_interval, "1")
ALLOWED_NETWORKS = _read("WEBEXTRACT_ALLOWED_NETWORKS", parse_networks)
BROKER_URL = _read("WEBEXTRACT_BROKER_URL", _redis)
DATABASES = {
    "default": _read("WEBEXTRACT_DATABASE_URL", _postgresql)
    or _read("WEBEXTRACT_DATA_DIR", _sqlite_in, "~/.webextract")
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# There are no accounts, so only this machine is served. Checking the name defeats DNS rebinding.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
# Nothing that is signed has to outlive the process.
SECRET_KEY = get_random_secret_key()
# Cookies ignore ports, so the default name would clash with other Django sites on localhost.
CSRF_COOKIE_NAME = "webextract_csrf"

MAX_REQUEST_BYTES = 100_000_000
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2 * MAX_COLUMNS * MAX_EXAMPLES
# Well above the form's own limit, which gives the better message.
DATA_UPLOAD_MAX_NUMBER_FILES = 5 * MAX_SOURCES

INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
    "webextract.projects",
    "webextract.jobs",
    "webextract.web",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "webextract.api.middleware.allow_docs_icons",
    "webextract.web.middleware.content_security_policy",
    "django.middleware.common.CommonMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webextract.web.middleware.refuse_large_requests",
    "webextract.api.middleware.guard_api",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "webextract.web.urls"

# Nobody signs in, so the admin needs neither sessions nor the middleware that reads them.
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
SILENCED_SYSTEM_CHECKS = ["admin.E408", "admin.E410"]

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        # A refused request is answered with its reason; the log needs no traceback for it.
        "django.security": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}
