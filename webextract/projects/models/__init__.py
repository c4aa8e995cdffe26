"""What the user gives (`project`), each extraction of it (`run`), and what that found (`table`)."""

from webextract.projects.models.project import Column, Example, Project, Snapshot, Source
from webextract.projects.models.run import Run, RunSource
from webextract.projects.models.table import Cell, Record, Row

__all__ = ["Cell", "Column", "Example", "Project", "Record", "Row", "Run", "RunSource", "Snapshot", "Source"]
