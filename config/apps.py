from importlib import import_module

from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Not in the package's __init__, as is usual: the offline commands need no Celery.
        import_module("config.celery")
