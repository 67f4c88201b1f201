import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.game import GameBoundModel
from games.models.match import Match
from players.models import Player


class SeekQuerySet(models.QuerySet["Seek"]):
    def unexpired(self) -> Self:
        return self.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))


class Seek(GameBoundModel):
    """A player's standing request for matches."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    player = models.ForeignKey(Player, models.CASCADE, related_name="seeks")
    seats = models.PositiveSmallIntegerField()
    move_seconds = models.FloatField()
    at_once = models.PositiveSmallIntegerField(help_text="The most matches that run together.")
    once = models.BooleanField(default=False, help_text="A person waits for a single match.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    matches = models.ManyToManyField(Match, related_name="+", help_text="Those that may still run.")
    waiting_since = models.DateTimeField(default=timezone.now)
    last_ended_at = models.DateTimeField(null=True, help_text="Of its latest match to end.")
    recent_rivals = models.JSONField(default=list, help_text="Its opponents, the latest first.")

    objects = SeekQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.player} seeks {self.game}"


class RatedMeetings(models.Model):
    """How many rated matches from seeks a player has had with one rival in one day."""

    day = models.DateField()
    game = models.CharField(max_length=40)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    rival = models.CharField(max_length=40, help_text="An account, or a house bot.")
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "day", "game", "rival"], name="one_count")
        ]

    def __str__(self) -> str:
        return f"{self.player} against {self.rival}"
