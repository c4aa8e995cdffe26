from importlib import import_module

from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "webextract.projects"

    def ready(self) -> None:
        import_module("webextract.projects.connections")
