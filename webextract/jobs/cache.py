"""What is kept of a project's last training, so that a correction need not start from nothing.

A worker has it in memory, or reads the database's checkpoint. Without either, the table is the same.
"""

import gc
import json
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from django.db.models import Count, Max

from extraction.pages import Page
from extraction.saved.cache import RunCache
from extraction.types import FailedSource
from webextract.jobs.leases import Lease
from webextract.projects import linked_pages
from webextract.projects.advanced import advanced_of
from webextract.projects.applying import model_body
from webextract.projects.models import Checkpoint, Run
from webextract.projects.unchanged import StoredTable

MAX_PROJECTS = 8
MAX_WORDS = 200_000
"""Of all kept projects but the newest. A word takes about 2 kB."""


@dataclass
class CachedProject:
    inputs: str
    pages: list[Page | FailedSource]
    cache: RunCache
    table: StoredTable | None = None
    """The last one that was made of these pages."""

    @property
    def words(self) -> int:
        return sum(len(page.tokens) for page in self.pages if isinstance(page, Page))

    def save(self, lease: Lease) -> None:
        if body := self.cache.dump():
            with lease.writing():
                values = {"inputs": self.inputs, "body": body}
                Checkpoint.objects.update_or_create(project_id=lease.job.run.project_id, defaults=values)


_projects: OrderedDict[int, CachedProject] = OrderedDict()


def cached_for(run: Run, load_pages: Callable[[], list[Page | FailedSource]]) -> CachedProject:
    """Learn jobs run one at a time in a process, so this needs no lock."""
    sources = [
        (each.name, each.snapshot_ids, each.state == each.State.FAILED and each.error)
        for each in run.sources.defer("regions")
    ]
    linked = [
        *linked_pages.read_by(run).aggregate(Max("pk"), Count("pk")).values(),
        linked_pages.pending(run).count(),
    ]
    model = sha256(model_body(run.project_id)).hexdigest() if run.is_applied else ""
    # The time tells this project from one that had its id before a restore.
    given = [str(run.project.created_at), run.columns, run.examples, run.rules, advanced_of(run), sources]
    inputs = sha256(json.dumps([*given, linked, model]).encode()).hexdigest()
    if (known := _projects.pop(run.project_id, None)) is None or known.inputs != inputs:
        freed, known = known.words if known else 0, None
        while len(_projects) >= MAX_PROJECTS or sum(each.words for each in _projects.values()) > MAX_WORDS:
            freed += _projects.popitem(last=False)[1].words
        if freed > MAX_WORDS // 10:
            gc.collect()
        stored = Checkpoint.objects.filter(project=run.project_id, inputs=inputs).first()
        known = CachedProject(inputs, load_pages(), RunCache(bytes(stored.body) if stored else b""))
    _projects[run.project_id] = known
    return known


def clear() -> None:
    _projects.clear()
