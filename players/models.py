from typing import ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

NAME_PATTERN = "[a-z0-9][a-z0-9_-]{0,39}"


class AccountManager(UserManager["Account"]):
    use_in_migrations = False

    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(username__iexact=username)


class Account(AbstractUser):
    """A person. An admin is a superuser."""

    is_organiser = models.BooleanField(default=False, help_text="May create tournaments.")

    objects: ClassVar[AccountManager] = AccountManager()

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_any_case")]

    @property
    def may_organise(self) -> bool:
        return self.is_organiser or self.is_superuser

    def manages(self, owner_id: int | None) -> bool:
        return self.is_superuser or self.pk == owner_id


class Player(models.Model):
    """Whoever takes a seat: remote (it calls the API) or hosted (the workers play its `bot`)."""

    name = models.CharField(max_length=40, unique=True)
    display_name = models.CharField(max_length=100, blank=True)
    owner = models.ForeignKey(
        Account,
        models.PROTECT,
        null=True,
        related_name="players",
        help_text="Empty for a house bot.",
    )
    bot = models.CharField(max_length=255, blank=True)
    params = models.JSONField(default=dict, blank=True)
    bot_digest = models.CharField(
        max_length=64, blank=True, help_text="The SHA-256 of the bot's file, if it is one."
    )
    invitable = models.BooleanField(
        default=False, help_text="Any organiser may enter it in a tournament."
    )
    max_matches = models.PositiveSmallIntegerField(
        default=16, help_text="The most tournament matches that a remote player has at once."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(owner__isnull=False) | ~Q(bot=""), name="remote_player_has_owner"
            ),
            models.CheckConstraint(condition=Q(max_matches__gte=1), name="room_for_one_match"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_hosted(self) -> bool:
        return bool(self.bot)

    @property
    def is_house_bot(self) -> bool:
        return self.owner_id is None


class Key(models.Model):
    """An API key: the account's own, or, with `player`, one that only plays as that player."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="keys")
    player = models.OneToOneField(Player, models.CASCADE, null=True, related_name="key")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12, help_text="The key's start, to recognise it by.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.prefix}…"


class Ladder(models.Model):
    """A game's ratings. Whoever changes them holds this row's lock."""

    game = models.CharField(max_length=40, primary_key=True)

    def __str__(self) -> str:
        return self.game


class RatedTournament(models.Model):
    """A tournament that a ladder has counted. The order matters, and is that of `id`."""

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="tournaments")
    tournament_id = models.UUIDField(unique=True)
    name = models.CharField(max_length=100)
    ended_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Skill(models.Model):
    mu = models.FloatField(help_text="The estimate of the player's skill.")
    sigma = models.FloatField(help_text="How uncertain that estimate is.")
    rating = models.FloatField(help_text="mu less three sigma.")

    class Meta:
        abstract = True


class Rating(Skill):
    """Where a player stands on a ladder now."""

    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="ratings", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings")
    rank = models.PositiveIntegerField(default=0, help_text="Equal ratings share one.")
    matches = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ladder", "player"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.player} in {self.ladder_id}"


class RatingChange(Skill):
    """Where one tournament left a player."""

    tournament = models.ForeignKey(
        RatedTournament, models.CASCADE, related_name="changes", db_index=False
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="rating_changes")
    change = models.FloatField(help_text="In `rating`.")
    matches = models.PositiveIntegerField(help_text="In this tournament.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="rate_once")]

    def __str__(self) -> str:
        return f"{self.player} after {self.tournament}"
