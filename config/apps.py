from importlib import import_module

from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Load Celery here, and not in __init__ as is usual: the offline commands do without it.
        import_module("config.celery")
