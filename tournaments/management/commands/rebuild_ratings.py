from typing import Any

from django.core.management import BaseCommand

from games.rules import GAMES
from tournaments.services import ratings


class Command(BaseCommand):
    help = "Work out every game's ladder again from the results of its rated tournaments."

    def handle(self, *args: Any, **options: Any) -> None:
        for game in GAMES:
            self.stdout.write(f"{game}: rebuilt from {ratings.rebuild(game)} rated tournament(s)")
