import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from extraction.errors import InputError
from webextract.accounts.models import Token
from webextract.projects.keys import secret_digest

MAX_TOKENS = 50


def create_token(user: User, name: str) -> str:
    if Token.objects.filter(user=user).count() >= MAX_TOKENS:
        raise InputError(f"You have {MAX_TOKENS} tokens, which is the limit. Revoke one first.")
    secret = f"wx_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name.strip()[:80] or "Unnamed", digest=secret_digest(secret))
    return secret


def user_with_token(secret: str) -> User | None:
    tokens = Token.objects.filter(digest=secret_digest(secret), user__is_active=True)
    if (token := tokens.select_related("user").first()) is None:
        return None
    if token.used_at is None or timezone.now() - token.used_at > timedelta(hours=1):
        Token.objects.filter(pk=token.pk).update(used_at=timezone.now())
    return token.user
