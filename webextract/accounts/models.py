from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from webextract.projects.access import folded_name
from webextract.projects.fields import AnyTextField
from webextract.projects.keys import secret_digest


class Token(models.Model):
    """Lets a script use the API as its user. Only its digest is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = AnyTextField()
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True, help_text="To the hour.")

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name


class Attempt(models.Model):
    """A try at a password that has not turned out right."""

    username = models.CharField(max_length=64, db_index=True, help_text="A digest: it may be a password.")
    address = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"From {self.address}"

    @staticmethod
    def digest_of(username: str) -> str:
        return secret_digest(folded_name(username))


@receiver(post_save, sender=User)
def lift_block(instance: User, **_: object) -> None:
    """Guesses at the old password say nothing of the new one."""
    if getattr(instance, "_password", None) is not None:  # as `set_password` leaves it until it is saved
        Attempt.objects.filter(username=Attempt.digest_of(instance.username)).delete()


@receiver(post_save, sender=User)
def shut_out(instance: User, **_: object) -> None:
    """Otherwise a stolen token or cookie would work again once its user is let back in."""
    if not instance.is_active:
        Token.objects.filter(user=instance).delete()
        for session in Session.objects.all():
            if session.get_decoded().get(SESSION_KEY) == str(instance.pk):
                session.delete()
