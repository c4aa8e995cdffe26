"""Django's settings. All that an operator can change is a WEBEXTRACT_* variable (docs/deployment.md)."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

import ada_url
import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key

from extraction.fetch import parse_interval, parse_networks
from extraction.limits import MAX_COLUMNS, MAX_EXAMPLES, MAX_SOURCES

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
    database = dj_database_url.parse(url, conn_max_age=300, conn_health_checks=True)
    # Without these, a host that has vanished is waited for from minutes to hours.
    timeouts = {
        "connect_timeout": 5,
        "keepalives_idle": 15,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 30_000,
    }
    return {**database, "OPTIONS": timeouts | database.get("OPTIONS", {})}


def _redis(url: str) -> str:
    parts = urlsplit(url)
    # The path is looked at first: a stray / in a password makes a port of it, which the error would quote.
    if url and not (
        parts.scheme in ("redis", "rediss") and re.fullmatch("/?[0-9]*", parts.path) and parts.port != 0
    ):
        raise ValueError("it must look like redis://HOST:6379/0, or the same with rediss://")
    if parts.scheme != "rediss":
        return url
    # Celery checks nothing unless it is told to.
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    is_checked = options["ssl_cert_reqs"].lower().removeprefix("cert_") != "none"
    return parts._replace(query=urlencode({"ssl_check_hostname": is_checked} | options)).geturl()


def _origin(url: str) -> str:
    parts = urlsplit(url)
    if url and not (parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/")):
        raise ValueError("it must be an address with no path, such as https://extract.example.org")
    # As a browser sends it: a name in any script is in Punycode.
    return url and ada_url.URL(url).origin


def _teacher_host(url: str) -> str:
    """All of the address that the pages show, since the rest may hold a secret."""
    return urlsplit(url).netloc.rpartition("@")[2]


def _secret(key: str) -> str:
    if len(key) < 50 or len(set(key)) < 5:
        raise ValueError("accounts need one of 50 or more random characters, as from: openssl rand -hex 32")
    return key


def _whole(variable: str, default: int, least: int = 1) -> int:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ValueError(f"it must be a whole number of at least {least}")
        return int(text)

    return _read(variable, parse, str(default))


URL = _read("WEBEXTRACT_URL", _origin)
HAS_ACCOUNTS = bool(URL)
IS_HTTPS = URL.startswith("https:")
PROXIES = _whole("WEBEXTRACT_PROXIES", int(IS_HTTPS), least=0)
MAX_PROJECTS = _whole("WEBEXTRACT_USER_PROJECTS", 500)
MAX_STORED_MEGABYTES = _whole("WEBEXTRACT_USER_MEGABYTES", 2000)
JOBS_PER_USER = {"learn": _whole("WEBEXTRACT_USER_JOBS", 2), "fetch": _whole("WEBEXTRACT_USER_FETCHES", 4)}
REQUESTS_PER_MINUTE = _whole("WEBEXTRACT_USER_REQUESTS", 1200)
JOB_SECONDS = _whole("WEBEXTRACT_JOB_SECONDS", 1800)
LEASE_SECONDS = _whole("WEBEXTRACT_LEASE_SECONDS", 30, least=3)
HOST_INTERVAL = _read("WEBEXTRACT_HOST_INTERVAL", parse_interval, "1")
ALLOWED_NETWORKS = _read("WEBEXTRACT_ALLOWED_NETWORKS", parse_networks)
TEACHER_HOST = _read("WEBEXTRACT_TEACHER_URL", _teacher_host)
BROKER_URL = _read("WEBEXTRACT_BROKER_URL", _redis)
DATABASES = {
    "default": _read("WEBEXTRACT_DATABASE_URL", _postgresql)
    or _read("WEBEXTRACT_DATA_DIR", _sqlite_in, "~/.webextract")
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Checking the name defeats DNS rebinding.
ALLOWED_HOSTS = [ada_url.URL(URL).hostname] if URL else ["localhost", "127.0.0.1", "[::1]"]
# Without accounts, nothing that is signed has to outlive the process.
SECRET_KEY = _read("WEBEXTRACT_SECRET_KEY", _secret) if HAS_ACCOUNTS else get_random_secret_key()
# Cookies ignore ports, so the default names would clash with other Django sites on the host.
CSRF_COOKIE_NAME, SESSION_COOKIE_NAME = "webextract_csrf", "webextract_session"
CSRF_TRUSTED_ORIGINS = [URL] if URL else []
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = IS_HTTPS
SECURE_HSTS_SECONDS = 365 * 86_400 * IS_HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = IS_HTTPS
# These ask for TLS, which has nothing to protect where only loopback is served.
SILENCED_SYSTEM_CHECKS = [] if HAS_ACCOUNTS else [f"security.W{n:03}" for n in (4, 8, 12, 16)]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "sign-in", "projects", "sign-in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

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
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
    "webextract.projects",
    "webextract.accounts",
    "webextract.jobs",
    "webextract.web",
]
MIDDLEWARE = [
    "webextract.web.health.answer_health_checks",
    "django.middleware.security.SecurityMiddleware",
    "webextract.api.middleware.allow_docs_icons",
    "webextract.web.middleware.protective_headers",
    "webextract.web.middleware.only_this_machine",
    "django.middleware.common.CommonMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webextract.web.middleware.refuse_large_requests",
    "webextract.api.middleware.guard_api",
    "webextract.web.middleware.drop_cookies_with_nul",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "webextract.web.gate.Gate",
    "webextract.web.middleware.AnswerForDeleted",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "webextract.web.urls"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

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
                "webextract.web.gate.access_context",
                "webextract.web.health.disk_context",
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
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s%(run)s: %(message)s"}},
    "filters": {"run": {"()": "webextract.logs.RunFilter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["run"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "webextract": {"level": "INFO" if HAS_ACCOUNTS or BROKER_URL else "WARNING"},
        "django": {"level": "ERROR"},
        # A refused request is answered with its reason; the log needs no traceback for it.
        "django.security": {"level": "CRITICAL"},
        "waitress.queue": {"level": "ERROR"},
    },
}
