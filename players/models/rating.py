from django.db import models

from players.models.player import Player


class Leaderboard(models.Model):
    """A game's ratings. Whoever changes them holds this row's lock."""

    game = models.CharField(max_length=40, primary_key=True)

    def __str__(self) -> str:
        return self.game


class RatingPeriod(models.Model):
    """What a leaderboard has counted in one step: a tournament, or some matches from seeks.

    The order matters, and is that of `id`.
    """

    leaderboard = models.ForeignKey(Leaderboard, models.PROTECT, related_name="periods")
    tournament_id = models.UUIDField(unique=True, null=True)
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
    """Where a player stands on a leaderboard now."""

    leaderboard = models.ForeignKey(
        Leaderboard, models.PROTECT, related_name="ratings", db_index=False
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings")
    rank = models.PositiveIntegerField(default=0, help_text="Equal ratings share one.")
    matches = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["leaderboard", "player"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.player} in {self.leaderboard_id}"


class RatingChange(Skill):
    """Where one rating period left a player."""

    period = models.ForeignKey(RatingPeriod, models.CASCADE, related_name="changes", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="rating_changes")
    change = models.FloatField(help_text="In `rating`.")
    matches = models.PositiveIntegerField(help_text="In this period.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["period", "player"], name="rate_once")]

    def __str__(self) -> str:
        return f"{self.player} after {self.period}"
