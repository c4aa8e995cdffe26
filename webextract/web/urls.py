from django.urls import include, path

from webextract.web import admin
from webextract.web.views import editing, exports, projects, runs, sources, table

urlpatterns = [
    path("", projects.project_list, name="projects"),
    path("examples/", editing.read_examples_file, name="read-examples"),
    path("projects/new/", editing.edit_project, name="new"),
    path("projects/sample/", projects.create_sample, name="sample"),
    path("projects/<int:project_id>/", table.table, name="table"),
    path("projects/<int:project_id>/cells/<int:cell_id>/", table.cell_evidence, name="cell"),
    path("projects/<int:project_id>/delete/", projects.delete, name="delete"),
    path("projects/<int:project_id>/edit/", editing.edit_project, name="edit"),
    path("projects/<int:project_id>/progress/", runs.progress, name="progress"),
    path("projects/<int:project_id>/run/", runs.run_again, name="run"),
    path("projects/<int:project_id>/sources/", sources.source_list, name="sources"),
    path("projects/<int:project_id>/sources/<int:source_id>/", sources.source_records, name="source"),
    path("projects/<int:project_id>/table.<slug:format>", exports.export_table, name="export"),
    path("projects/<int:project_id>/export/", exports.export_project, name="project-export"),
    path("projects/<int:project_id>/duplicate/", exports.duplicate_project, name="project-duplicate"),
    path("projects/import/", exports.import_project, name="project-import"),
    path("admin/", admin.site.urls),
    path("api/", include("webextract.api.urls")),
]
