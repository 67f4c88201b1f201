"""What is stored to tell which bots play alike."""

from django.db import models

from players.models import Player
from tournaments.models.competition import Competition


class PositionSet(models.Model):
    """The positions that every bot of a competition is asked about."""

    competition = models.OneToOneField(Competition, models.CASCADE, primary_key=True)
    matches = models.JSONField(help_text="For each match, its seed, moves and chosen turns.")

    def __str__(self) -> str:
        return f"positions of {self.competition_id}"


class MoveSample(models.Model):
    """One bot's moves in its competition's positions."""

    competition = models.ForeignKey(
        Competition, models.CASCADE, related_name="move_samples", db_index=False
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField(default=0, help_text="0 for a house bot.")
    moves = models.JSONField(default=list, help_text="Those so far. Null where the bot failed.")
    is_complete = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["competition", "player", "version"], name="sample_once")
        ]

    def __str__(self) -> str:
        return f"moves of {self.player}"
