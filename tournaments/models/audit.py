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
    EDIT = "edit"
    JOIN = "join"
    REMOVE = "remove"
    REPLACE_CODE = "replace_code", "Replace the link"
    CLOSE = "close"
    FINISH = "finish", "End the final"


class AuditEntry(models.Model):
    """Who did what to a tournament or a competition, written in the transaction that did it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    actor = models.ForeignKey(
        Account, models.PROTECT, null=True, related_name="+", help_text="Empty for a deadline."
    )
    action = models.CharField(max_length=12, choices=AuditAction)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    detail = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.actor or 'The deadline'}: {self.action} {self.player or self.tournament}"
