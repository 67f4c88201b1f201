from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from players.models.account import Account

NAME_PATTERN = "[a-z0-9][a-z0-9_-]{0,39}"


class PlayerKind(models.TextChoices):
    REMOTE = "remote"
    BUILT_IN = "built_in", "Built-in"
    FILE = "file", "A file of the operator's"
    UPLOADED = "uploaded"


CAN_PLAY = ~Q(kind=PlayerKind.UPLOADED, version=None)
"""All but an uploaded player with no ready version."""

ONLINE_FOR = timedelta(minutes=1)


def online_now() -> Q:
    """The players for which `Player.is_online` holds."""
    return ~Q(kind=PlayerKind.REMOTE) | Q(polled_at__gte=timezone.now() - ONLINE_FOR)


class Player(models.Model):
    """Whoever takes a seat: remote (it calls the API) or hosted (the workers play it)."""

    name = models.CharField(max_length=40, unique=True)
    display_name = models.CharField(max_length=100, blank=True)
    owner = models.ForeignKey(
        Account,
        models.PROTECT,
        null=True,
        related_name="players",
        help_text="Empty for a house bot.",
    )
    kind = models.CharField(max_length=10, choices=PlayerKind, default=PlayerKind.REMOTE)
    bot = models.CharField(
        max_length=255, blank=True, help_text="The name of its built-in bot, or of its file."
    )
    params = models.JSONField(default=dict, blank=True)
    bot_digest = models.CharField(
        max_length=64, blank=True, help_text="The SHA-256 of the bot's file, if it is one."
    )
    version = models.PositiveIntegerField(
        null=True, blank=True, help_text="The number of the upload that it plays."
    )
    version_chosen_at = models.DateTimeField(
        null=True, blank=True, help_text="When its owner last went back to a version."
    )
    invitable = models.BooleanField(
        default=False, help_text="Any organiser may enter it in a tournament."
    )
    accepts_challenges = models.BooleanField(
        default=False, help_text="Any account may seat it in a match."
    )
    polled_at = models.DateTimeField(null=True, help_text="When it last asked for its turns.")
    max_matches = models.PositiveSmallIntegerField(
        default=16, help_text="The most tournament matches that a remote player has at once."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(owner__isnull=False) | Q(kind="built_in"), name="house_bot_is_built_in"
            ),
            models.CheckConstraint(condition=Q(max_matches__gte=1), name="room_for_one_match"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_hosted(self) -> bool:
        return self.kind != PlayerKind.REMOTE

    @property
    def is_online(self) -> bool:
        since = timezone.now() - ONLINE_FOR
        return self.is_hosted or (self.polled_at is not None and self.polled_at >= since)

    @property
    def takes_uploads(self) -> bool:
        return self.kind == PlayerKind.UPLOADED

    @property
    def is_house_bot(self) -> bool:
        return self.owner_id is None

    def games_of_active_version(self) -> list[str]:
        """The names of the games in which the active upload, if there is one, was checked."""
        active = self.versions.filter(number=self.version or 0).first()
        return list(active.games_played) if active else []


class Key(models.Model):
    """An API key: the account's own, or, with `player`, one that only plays as that player."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="keys")
    player = models.OneToOneField(Player, models.CASCADE, null=True, related_name="key")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12, help_text="The key's start, to recognise it by.")
    label = models.CharField(max_length=100, blank=True, help_text="What it is for.")
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField("last used", null=True, help_text="To within a minute.")

    def __str__(self) -> str:
        return f"{self.prefix}…"
