from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        # Create the house bots after every migration, as Django does its permissions.
        post_migrate.connect(import_module("games.services.bots").create_house_bots, sender=self)
