from django.db import models
from django.utils import timezone

from players.models import Account, Player
from tournaments.models.tournament import Tournament


class AuditAction(models.TextChoices):
    CREATE = "create"
    ENTER = "enter"
    WITHDRAW = "withdraw"
    DISQUALIFY = "disqualify"
    START = "start"
    PAUSE = "pause"
    RESUME = "resume"
    CANCEL = "cancel"


class AuditEntry(models.Model):
    """Who did what to a tournament, written in the transaction that did it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    actor = models.ForeignKey(Account, models.PROTECT, related_name="+")
    action = models.CharField(max_length=12, choices=AuditAction)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.actor}: {self.action} {self.player or self.tournament}"
