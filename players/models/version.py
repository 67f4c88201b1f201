from django.db import models
from django.utils import timezone

from players.models.account import Account
from players.models.player import Player


class VersionStatus(models.TextChoices):
    CHECKING = "checking"
    READY = "ready"
    FAILED = "failed"


class Version(models.Model):
    """One upload of a player's code, which never changes."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(
        Account, models.PROTECT, related_name="+", help_text="The player's owner, or a teammate."
    )
    file_name = models.CharField(max_length=255)
    size = models.PositiveIntegerField(help_text="In bytes, as it was uploaded.")
    digest = models.CharField(max_length=64)
    fingerprint = models.CharField(
        max_length=64, blank=True, help_text="The same for the same code, however packed."
    )
    note = models.CharField(max_length=200, blank=True)
    game = models.CharField(max_length=40, blank=True, help_text="What it is checked in, or all.")
    competition_id = models.UUIDField(null=True, help_text="If it is for one competition only.")
    readers = models.ManyToManyField(
        Account, related_name="+", help_text="The organisers with whom it was entered."
    )
    status = models.CharField(max_length=10, choices=VersionStatus, default=VersionStatus.CHECKING)
    games_played = models.JSONField(default=list, help_text="Those in which it had no fault.")
    report = models.TextField(blank=True, help_text="It can quote code, so it is as private.")
    is_erased = models.BooleanField(default=False, help_text="Only its number is left.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "number"], name="one_version")]

    def __str__(self) -> str:
        return f"version {self.number} of {self.player}"

    @property
    def is_overruled(self) -> bool:
        """Whether its owner has gone back to some version since this one was uploaded."""
        chosen_at = self.player.version_chosen_at
        return chosen_at is not None and self.created_at < chosen_at


class Source(models.Model):
    """A version's file, in a row of its own so that no list loads it."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"source of {self.version}"
