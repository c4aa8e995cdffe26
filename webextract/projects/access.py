"""Who owns a project, and who else may view or edit it. An account of None is the embedded mode's user."""

from enum import IntEnum

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from extraction.errors import InputError
from webextract.projects.models import Membership, Project, QuotaError, Snapshot, Webhook
from webextract.projects.refresh.feeds import revoke_token


class Role(IntEnum):
    NONE = 0
    VIEW = 1
    EDIT = 2
    OWNER = 3


def role_of(account: User | None, project_id: int) -> Role:
    if account is None or account.is_superuser:
        return Role.OWNER
    if Project.objects.filter(pk=project_id, owner=account).exists():
        return Role.OWNER
    shared = Project.objects.filter(pk=project_id, memberships__user=account)
    may_edit = shared.values_list("memberships__may_edit", flat=True).first()
    return Role.NONE if may_edit is None else Role.EDIT if may_edit else Role.VIEW


def projects_of(account: User | None) -> QuerySet[Project]:
    if account is None:
        return Project.objects.all()
    return Project.objects.filter(
        Q(owner=account) | Q(pk__in=Membership.objects.filter(user=account).values("project"))
    )


def folded_name(name: str) -> str:
    """User names that agree in this form are the same. Databases differ in which letters they fold."""
    return User.normalize_username(name.strip()[:1000]).casefold()


def user_named(name: str) -> User | None:
    """In any case of letters. Should two differ only in that, the one spelt exactly so."""
    folded, names = folded_name(name), User.objects.order_by("pk").values_list("username", flat=True)
    alike = [each for each in names if folded_name(each) == folded]
    return User.objects.filter(username__in=[name] if name in alike else alike[:1]).first()


def check_quotas(owner: User | None, added_bytes: int = 0) -> None:
    """Raises QuotaError unless there is room for one more project, with pages of that size."""
    if owner is None:
        return
    if Project.objects.filter(owner=owner).count() >= settings.MAX_PROJECTS:
        raise QuotaError(
            f"You have {settings.MAX_PROJECTS:,} projects, which is the limit. Delete one first."
        )
    Snapshot.check_room(owner.pk, added_bytes)


def give(project: Project, owner: User | None) -> None:
    """In the transaction that made or locked the project. Raises QuotaError.

    Its feed and its webhook end, since whoever had it before would go on reading the table by them.
    """
    if owner is None or owner.pk == project.owner_id:
        return
    # Locked, so that two requests cannot both take the last place.
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    check_quotas(owner, Snapshot.bytes_in(project.snapshots.all()))
    project.owner = owner
    project.save(update_fields=["owner"])
    project.memberships.filter(user=owner).delete()
    revoke_token(project)
    Webhook.objects.filter(project=project).delete()


def active_user_named(name: str) -> User:
    """Raises InputError."""
    user = user_named(name)
    if user is None or not user.is_active:
        raise InputError(f"There is no user named “{name[:80]}”.")
    return user


def share(project: Project, username: str, *, may_edit: bool) -> None:
    user = active_user_named(username)
    if user == project.owner:
        raise InputError(f"{user.username} owns the project.")
    Membership.objects.update_or_create(project=project, user=user, defaults={"may_edit": may_edit})


def unshare(project: Project, username: str) -> bool:
    user = user_named(username)
    return bool(user and project.memberships.filter(user=user).delete()[0])
