"""Limits on guessing passwords, and on the rate of requests."""

import threading
from collections import Counter
from datetime import timedelta
from ipaddress import ip_network
from time import monotonic

from django.conf import settings
from django.utils import timezone

from extraction.types import InputError
from webextract.accounts.models import Attempt
from webextract.projects.access import folded_name
from webextract.projects.keys import secret_digest

WINDOW_MINUTES = 15
TRIES_FROM_ONE_PLACE = 5
"""At one user's password. A guesser elsewhere so does not lock the user out at once."""
TRIES_AT_ONE_USER = 25
TRIES_FROM_ONE_ADDRESS = 50


def begin_attempt(username: str, address: str) -> Attempt:
    """Counted before the password is checked, so that parallel guesses count too. Raises InputError."""
    Attempt.objects.filter(made_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    attempt = Attempt.objects.create(
        username=secret_digest(folded_name(username)), address=network_of(address)
    )
    of_user = Attempt.objects.filter(username=attempt.username)
    if (
        of_user.filter(address=attempt.address).count() > TRIES_FROM_ONE_PLACE
        or of_user.count() > TRIES_AT_ONE_USER
        or Attempt.objects.filter(address=attempt.address).count() > TRIES_FROM_ONE_ADDRESS
    ):
        attempt.delete()
        raise InputError(f"There were too many wrong passwords. Try again in {WINDOW_MINUTES} minutes.")
    return attempt


def forgive(attempt: Attempt) -> None:
    Attempt.objects.filter(username=attempt.username, address=attempt.address).delete()


def network_of(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        return str(ip_network(f"{address}/64", strict=False)) if "." not in address else address[:64]
    except ValueError:
        return ""


class RequestCounter:
    """By the minute, in this process's memory."""

    def __init__(self) -> None:
        self._lock, self._minute, self._counts = threading.Lock(), 0, Counter[str]()

    def seconds_to_wait(self, caller: str) -> int:
        minute, second = divmod(int(monotonic()), 60)
        with self._lock:
            if minute != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[caller] += 1
            return 60 - second if self._counts[caller] > settings.REQUESTS_PER_MINUTE else 0
