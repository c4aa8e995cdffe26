"""The digests by which the database recognises records and secrets."""

import hashlib
import json
from collections.abc import Mapping

from webextract.projects.fields import storable


def digest_of(ref: Mapping[str, object]) -> str:
    """A short name for a record, the same in every run that finds it."""
    parts = storable([ref["source"], ref["text"], ref["occurrence"], ref["row"]])
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=8).hexdigest()


def secret_digest(secret: str) -> str:
    """For a token, which is random throughout, so that a salt or a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
