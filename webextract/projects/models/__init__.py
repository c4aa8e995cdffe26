"""What the user gives (`project`, `correction`), each extraction of it (`run`), and its result (`table`)."""

from webextract.projects.models.comparison import Answers, Comparison
from webextract.projects.models.correction import Correction
from webextract.projects.models.linked import LinkedPage
from webextract.projects.models.project import (
    MAX_NAME_LENGTH,
    Column,
    Example,
    Membership,
    Project,
    QuotaError,
    Snapshot,
    Source,
    StoredPages,
    Webhook,
)
from webextract.projects.models.run import Run, RunSource
from webextract.projects.models.saved import AppliedModel, Checkpoint, TaughtModel, TeacherAnswer
from webextract.projects.models.table import Cell, Record, Row

__all__ = [
    "MAX_NAME_LENGTH",
    "Answers",
    "AppliedModel",
    "Cell",
    "Checkpoint",
    "Column",
    "Comparison",
    "Correction",
    "Example",
    "LinkedPage",
    "Membership",
    "Project",
    "QuotaError",
    "Record",
    "Row",
    "Run",
    "RunSource",
    "Snapshot",
    "Source",
    "StoredPages",
    "TaughtModel",
    "TeacherAnswer",
    "Webhook",
]
