import uuid
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.engine.scoring import Row, Tally, standings
from games.rules import game_choices
from players.models import Account, Player
from tournaments.formats import FORMATS, format_choices
from tournaments.formats.format import Format, Size


class TournamentStatus(models.TextChoices):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Deals(models.TextChoices):
    FRESH = "fresh"
    DUPLICATE = "duplicate"


class Tournament(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100)
    organiser = models.ForeignKey(Account, models.PROTECT, related_name="tournaments")
    game = models.CharField(max_length=40, choices=game_choices)
    options = models.JSONField()
    format = models.CharField(max_length=20, choices=format_choices)
    seats = models.PositiveSmallIntegerField()
    rotations = models.PositiveIntegerField(default=1)
    deals = models.CharField(max_length=10, choices=Deals, default=Deals.FRESH)
    open_entry = models.BooleanField(default=False)
    move_seconds = models.FloatField(default=30)
    seed = models.CharField(max_length=200)
    chosen_seed = models.BooleanField(default=False)

    status = models.CharField(
        max_length=10, choices=TournamentStatus, default=TournamentStatus.OPEN, db_index=True
    )
    scheduled_rotations = models.PositiveIntegerField(default=0)
    finished_matches = models.PositiveIntegerField(default=0)
    total_matches = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(finished_matches__lte=models.F("total_matches")),
                name="no_more_finished_than_scheduled",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def field(self) -> list["Entry"]:
        """The entries in the order that they were made, which is how a format knows them."""
        return list(self.entries.select_related("player").order_by("pk"))

    @property
    def is_over(self) -> bool:
        return self.status in (TournamentStatus.FINISHED, TournamentStatus.CANCELLED)

    def schedule(self, entrants: int) -> Format:
        size = Size(entrants=entrants, seats=self.seats, rotations=self.rotations)
        return FORMATS[self.format](size)

    def standings(self) -> list[Row]:
        return standings({entry.player.name: Tally.load(entry.tally) for entry in self.field})


def empty_tally() -> list[str]:
    return Tally().dump()


class Entry(models.Model):
    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entries", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    tally = models.JSONField(default=empty_tally, help_text="The sums of its counted rotations.")

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="enter_once")]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"


class Stage(models.TextChoices):
    WAITING = "waiting"
    PLAYING = "playing", "Some of its live matches have started"
    PLAYED = "played"
    COUNTED = "counted"


class Rotation(models.Model):
    """The matches at one table in which each player takes each seat once."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="rotation_set", db_index=False
    )
    round = models.PositiveIntegerField()
    table = models.PositiveIntegerField()
    number = models.PositiveIntegerField(help_text="Which of its table's rotations it is.")
    player_ids = models.JSONField()
    batch = models.UUIDField(
        null=True, db_index=True, help_text="The job that plays it. Empty with a remote player."
    )
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.WAITING)
    started = models.PositiveSmallIntegerField(default=0, help_text="Live matches made so far.")
    places = models.JSONField(default=list, help_text="Of each match, once all are played.")

    class Meta:
        indexes = [models.Index(fields=["tournament", "stage"], name="rotation_by_stage")]
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "round", "table", "number"], name="schedule_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.round}:{self.table}:{self.number}"

    def match_ids(self) -> list[uuid.UUID]:
        """Derived from the schedule, so that no match can be stored twice."""
        return [uuid.uuid5(self.tournament_id, f"{self}:{n}") for n in range(len(self.player_ids))]
