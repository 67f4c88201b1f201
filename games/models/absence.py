from django.db import models

from players.models import Player


class Absence(models.Model):
    """A tournament has stopped waiting for a remote player, until it next asks for its turns."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="absences", db_index=False)
    tournament_id = models.UUIDField(db_index=True)
    returned_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "tournament_id"], name="absent_once")
        ]

    def __str__(self) -> str:
        return f"{self.player} from {self.tournament_id}"
