"""The admin: what is stored, the room it takes, and actions on many datasets at once."""

from django.contrib.auth.models import User

from webextract.projects.models import Project, Run, Snapshot, Source
from webextract.web.admin.projects import ProjectAdmin
from webextract.web.admin.runs import RunAdmin
from webextract.web.admin.sites import WebExtractAdminSite
from webextract.web.admin.snapshots import SnapshotAdmin
from webextract.web.admin.sources import SourceAdmin
from webextract.web.admin.users import AccountAdmin

site = WebExtractAdminSite()
site.register(Project, ProjectAdmin)
site.register(Source, SourceAdmin)
site.register(Snapshot, SnapshotAdmin)
site.register(Run, RunAdmin)
site.register(User, AccountAdmin)
