from typing import Any

from django.core.management import BaseCommand

from games.rules import GAMES
from tournaments.models import Competition
from tournaments.services import ratings
from tournaments.services.competitions import ratings as competition_ratings


class Command(BaseCommand):
    help = "Work out every game's leaderboard and every competition's ladder from their results."

    def handle(self, *args: Any, **options: Any) -> None:
        for game in GAMES:
            self.stdout.write(f"{game}: rebuilt from {ratings.rebuild(game)} rated tournament(s)")
        for pk in Competition.objects.order_by("created_at").values_list("pk", flat=True):
            self.stdout.write(f"{pk}: rebuilt from {competition_ratings.rebuild(pk):,} match(es)")
