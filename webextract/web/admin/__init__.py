"""The admin: what is stored, the room it takes, and actions on many datasets at once."""

from webextract.projects.models import Project, Run, Snapshot, Source
from webextract.web.admin.projects import ProjectAdmin
from webextract.web.admin.runs import RunAdmin
from webextract.web.admin.sites import LocalAdminSite
from webextract.web.admin.snapshots import SnapshotAdmin
from webextract.web.admin.sources import SourceAdmin

site = LocalAdminSite()
site.register(Project, ProjectAdmin)
site.register(Source, SourceAdmin)
site.register(Snapshot, SnapshotAdmin)
site.register(Run, RunAdmin)
