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
    RENAME = "rename", "Change the name or id"
    EXTEND = "extend", "Change the extension"
    JOIN_TEAM = "join_team", "Join a team"
    LEAVE_TEAM = "leave_team", "Leave the team"
    ADD_STAFF = "add_staff", "Add to the staff"
    REMOVE_STAFF = "remove_staff", "Remove from the staff"
    RESET_LINK = "reset_link", "Make a password link"
    UPLOAD = "upload", "Upload a reference bot"
    COPY = "copy"
    ERASE = "erase", "Erase the account"


class AuditEntry(models.Model):
    """Who did what to a tournament or a competition, written in the transaction that did it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    actor = models.ForeignKey(
        Account, models.PROTECT, null=True, related_name="+", help_text="Empty for the server."
    )
    action = models.CharField(max_length=12, choices=AuditAction)
    member = models.ForeignKey(
        Account, models.PROTECT, null=True, related_name="+", help_text="Whom it concerns."
    )
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    detail = models.TextField(blank=True)
    private_detail = models.TextField(blank=True, help_text="Real names, which admins cannot see.")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.actor or 'The server'}: {self.action} {self.player or self.tournament}"
