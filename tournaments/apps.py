from importlib import import_module

from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        import_module("tournaments.services.queueing")  # listens for matches that end
        import_module("tournaments.services.competitions.submissions")  # and for new versions
