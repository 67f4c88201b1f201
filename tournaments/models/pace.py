from datetime import timedelta

from django.db import models

from tournaments.models.tournament import Tournament


class Pace(models.Model):
    """How many matches a tournament finished in one period, so that charts need not count them."""

    PERIOD = timedelta(minutes=2)

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="+", db_index=False)
    start = models.DateTimeField(db_index=True)
    matches = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "start"], name="one_pace")]

    def __str__(self) -> str:
        return f"{self.matches} from {self.start}"
