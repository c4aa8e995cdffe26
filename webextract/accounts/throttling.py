"""Limits on guessing passwords, and on the rate of requests."""

import threading
from collections import Counter
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address
from time import monotonic

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from extraction.errors import InputError
from webextract.accounts.models import Attempt

WINDOW_MINUTES = 15
TRIES_FROM_ONE_PLACE = 5
"""At one user's password. A guesser elsewhere so does not lock the user out at once."""
TRIES_AT_ONE_USER = 25
TRIES_FROM_ONE_ADDRESS = 50


def begin_attempt(username: str, address: str) -> Attempt:
    """Counted before the password is checked, so that parallel guesses count too. Raises InputError."""
    Attempt.objects.filter(made_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    attempt = Attempt.objects.create(username=Attempt.digest_of(username), address=network_of(address))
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


def address_of(request: HttpRequest) -> str:
    address, port = (str(request.META.get(name, "")) for name in ("REMOTE_ADDR", "REMOTE_PORT"))
    # Waitress takes the end of a forwarded ::ffff:192.0.2.1 for its port.
    return f"{address}:{port}" if "." in port else address


def network_of(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ip_address(address.strip("[]"))
    except ValueError:
        return ""
    if not isinstance(parsed, IPv6Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))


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
