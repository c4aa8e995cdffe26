"""`webextract user`: make an account, or give one a new password."""

import argparse
import sys
from getpass import getpass

from django.core.exceptions import ValidationError

from extraction.errors import InputError
from webextract.cli.console import say
from webextract.cli.installation import with_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name")
    parser.add_argument("--admin", action="store_true", help="let them manage users, and see every project")
    parser.epilog = "The password is asked for, or read from standard input if that is no terminal."


def run(arguments: argparse.Namespace) -> int:
    return with_database(lambda: _save(arguments.name, is_admin=arguments.admin))


def _save(name: str, *, is_admin: bool) -> int:
    from django.contrib.auth.models import User
    from django.contrib.auth.password_validation import validate_password

    from webextract.projects.access import user_named

    user = user_named(name) or User(username=name)
    password, verb = _password(), "Changed" if user.pk else "Added"
    note = "" if user.is_active else ", who is active again"
    user.is_active = True
    user.is_superuser |= is_admin
    user.set_password(password)
    try:
        user.full_clean()
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.save()
    say(f"{verb} {user.username}{note}.")
    return 0


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("Password: ")
    if getpass("Once more: ") != password:
        raise InputError("The two passwords differ.")
    return password
