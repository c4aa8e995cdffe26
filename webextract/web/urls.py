from django.urls import include, path

from webextract.web import admin
from webextract.web.views import corrections, editing, evidence, exports, projects, runs, sources, table

urlpatterns = [
    path("", projects.project_list, name="projects"),
    path("examples/", editing.read_examples_file, name="read-examples"),
    path("projects/new/", editing.edit_project, name="new"),
    path("projects/sample/", projects.create_sample, name="sample"),
    path("projects/<int:project_id>/", table.table, name="table"),
    path("projects/<int:project_id>/cancel/", runs.cancel, name="cancel"),
    path("projects/<int:project_id>/correct/", corrections.add, name="correct"),
    path("projects/<int:project_id>/corrections/", corrections.correction_list, name="corrections"),
    path("projects/<int:project_id>/corrections/<int:correction_id>/undo/", corrections.undo, name="undo"),
    path("projects/<int:project_id>/delete/", projects.delete, name="delete"),
    path("projects/<int:project_id>/edit/", editing.edit_project, name="edit"),
    path("projects/<int:project_id>/history/", runs.history, name="history"),
    path("projects/<int:project_id>/history/<int:run_id>/", runs.run_changes, name="changes"),
    path("projects/<int:project_id>/progress/", runs.progress, name="progress"),
    path("projects/<int:project_id>/records/<int:record_id>/", evidence.record_marker, name="record"),
    path("projects/<int:project_id>/renew/<int:source_id>/", sources.renew_source, name="renew"),
    path("projects/<int:project_id>/review/", corrections.review, name="review"),
    path("projects/<int:project_id>/rows/<int:row_id>/<int:column_id>/", evidence.cell_evidence, name="cell"),
    path("projects/<int:project_id>/rows/<int:row_id>/merge/", evidence.merge_choices, name="merge"),
    path("projects/<int:project_id>/run/", runs.run_again, name="run"),
    path("projects/<int:project_id>/sources/", sources.source_list, name="sources"),
    path("projects/<int:project_id>/sources/<int:source_id>/", sources.source_records, name="source"),
    path("projects/<int:project_id>/sources/<int:source_id>/text/", sources.source_text, name="source-text"),
    path("projects/<int:project_id>/table.<slug:format>", exports.export_table, name="export"),
    path("projects/<int:project_id>/export/", exports.export_project, name="project-export"),
    path("projects/<int:project_id>/duplicate/", exports.duplicate_project, name="project-duplicate"),
    path("projects/import/", exports.import_project, name="project-import"),
    path("admin/", admin.site.urls),
    path("api/", include("webextract.api.urls")),
]
