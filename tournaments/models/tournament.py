import uuid
from datetime import timedelta
from functools import cached_property
from typing import ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.engine.validation import GAME_ERROR
from games.models import Match
from games.models.game import GameBoundModel
from games.models.match import MatchQuerySet
from players.models import Account, Player
from tournaments.formats import EVALUATIONS, format_choices
from tournaments.formats.schedule import Plan
from tournaments.standings.shapes import Report, Standing
from tournaments.standings.state import TournamentState


class TournamentStatus(models.TextChoices):
    OPEN = "open"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Deals(models.TextChoices):
    FRESH = "fresh"
    DUPLICATE = "duplicate"


class WithLadders(models.Manager["Tournament"]):
    def get_queryset(self) -> models.QuerySet["Tournament"]:
        return super().get_queryset().filter(deleted=False)


class WithoutLadders(WithLadders):
    def get_queryset(self) -> models.QuerySet["Tournament"]:
        return super().get_queryset().filter(is_ladder=False)

    def listed(self) -> models.QuerySet["Tournament"]:
        """Without the evaluations, which only their competition's pages link to, and the series."""
        return self.filter(is_series=False).exclude(format__in=EVALUATIONS)


class Tournament(GameBoundModel):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100)
    organiser = models.ForeignKey(Account, models.PROTECT, related_name="tournaments")
    format = models.CharField(max_length=20, choices=format_choices)
    seats = models.PositiveSmallIntegerField()
    fewest_seats = models.PositiveSmallIntegerField(default=2, help_text="That its game takes.")
    rotations = models.PositiveIntegerField(default=1)
    rounds = models.PositiveSmallIntegerField(null=True, help_text="Only in a Swiss tournament.")
    deals = models.CharField(max_length=10, choices=Deals, default=Deals.FRESH)
    open_entry = models.BooleanField(default=False)
    move_seconds = models.FloatField(default=30)
    bot_seconds = models.FloatField(
        "seconds for a move", null=True, help_text="For an upload's move, in a competition."
    )
    match_seconds = models.FloatField(
        "seconds for a match", null=True, help_text="Each hosted seat's time bank."
    )
    seed = models.CharField(max_length=200)
    chosen_seed = models.BooleanField(default=False)
    rated = models.BooleanField(default=False, help_text="Its results move the game's leaderboard.")
    is_ladder = models.BooleanField(
        default=False, help_text="It holds a competition's matches, and has no format or standings."
    )
    is_series = models.BooleanField(
        default=False, help_text="A few challenges between two bots. Any account may start one."
    )
    parent = models.ForeignKey(
        "Competition",
        models.SET_NULL,
        null=True,
        related_name="tournaments",
        help_text="Of a final, or of an evaluation against a baseline or of a late entry.",
    )
    late_team = models.ForeignKey(
        "Team", models.SET_NULL, null=True, related_name="+", help_text="If it is a late entry's."
    )
    deleted = models.BooleanField(default=False, help_text="A job is removing its matches.")

    status = models.CharField(
        max_length=10, choices=TournamentStatus, default=TournamentStatus.OPEN, db_index=True
    )
    scheduled_rotations = models.PositiveIntegerField(default=0, help_text="Of the open leg.")
    finished_matches = models.PositiveIntegerField(default=0)
    total_matches = models.PositiveIntegerField(default=0)
    minutes = models.FloatField(null=True, help_text="The time limit of a competition's final.")
    seconds_played = models.FloatField(default=0, help_text="How much of that limit is used.")
    timed_at = models.DateTimeField(null=True, help_text="When `seconds_played` was last updated.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    revision: int
    """Its scoreboard's, in a query that uses `caching.with_revision`."""

    with_ladders: ClassVar[WithLadders] = WithLadders()
    with_deleted: ClassVar[models.Manager["Tournament"]] = models.Manager()
    objects: ClassVar[WithoutLadders] = WithoutLadders()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(finished_matches__lte=models.F("total_matches")),
                name="no_more_finished_than_scheduled",
            ),
            models.CheckConstraint(
                condition=Q(rated=False) | Q(chosen_seed=False, deals="fresh"),
                name="nobody_knows_a_rated_deal",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def ordered_entries(self) -> list["Entry"]:
        """The entries in the order that they were made. An entrant is an index into this list."""
        return list(self.entries.select_related("player").order_by("pk"))

    @cached_property
    def players(self) -> list[Player]:
        """By entrant."""
        return [entry.player for entry in self.ordered_entries]

    @property
    def challenger(self) -> Player | None:
        """In a gauntlet, the first entrant."""
        return next(iter(self.players), None) if self.format == "gauntlet" else None

    @property
    def versions(self) -> dict[str, int]:
        """The upload that each uploaded entrant plays, once it has started."""
        return {entry.player.name: entry.version for entry in self.ordered_entries if entry.version}

    @cached_property
    def state(self) -> TournamentState:
        """The draws and sums so far. Changing it changes nothing here until it is stored."""
        names = [player.name for player in self.players]
        return TournamentState(
            self.format, self.plan(len(names)), names, self.scoreboard.state, self.versions
        )

    @property
    def is_final(self) -> bool:
        """Whether it is a competition's."""
        return self.parent_id is not None and self.format not in EVALUATIONS

    @property
    def is_over(self) -> bool:
        return self.status in (TournamentStatus.FINISHED, TournamentStatus.CANCELLED)

    @property
    def seconds_for_a_move(self) -> float:
        """The limit that applies. A competition has only uploads, which `bot_seconds` limits."""
        return self.bot_seconds or self.move_seconds

    @property
    def time_left(self) -> timedelta | None:
        """Of its time limit, if it has one."""
        if self.minutes is None:
            return None
        return timedelta(seconds=max(0, 60 * self.minutes - self.seconds_played))

    @property
    def gone(self) -> set[int]:
        """The entrants that have withdrawn or been disqualified."""
        return self.entrants_that_are(EntryStatus.WITHDRAWN, EntryStatus.DISQUALIFIED)

    @property
    def dropping(self) -> set[int]:
        """The disqualified entrants whose results have not all left the standings yet."""
        return {entrant for entrant, entry in enumerate(self.ordered_entries) if entry.dropping}

    @property
    def matches(self) -> MatchQuerySet:
        return Match.objects.filter(tournament_id=self.pk)

    @property
    def stopped_matches(self) -> MatchQuerySet:
        """Those that an error in the game has stopped."""
        return self.matches.filter(end_reason=GAME_ERROR)

    def is_managed_by(self, account: Account) -> bool:
        """Whether the account is its organiser, an admin, or on its competition's staff."""
        if account.manages(self.organiser_id):
            return True
        return self.parent_id is not None and account.assisting.filter(pk=self.parent_id).exists()

    def entrants_that_are(self, *statuses: "EntryStatus") -> set[int]:
        return {n for n, entry in enumerate(self.ordered_entries) if entry.status in statuses}

    def names_of(self, status: "EntryStatus") -> list[str]:
        return [self.players[entrant].name for entrant in sorted(self.entrants_that_are(status))]

    def plan(self, entrants: int) -> Plan:
        return Plan(
            entrants=entrants,
            seats=self.seats,
            rotations=self.rotations,
            rounds=self.rounds,
            fewest_seats=self.fewest_seats,
            seed=self.seed,
        )

    def standings(self) -> list[Standing]:
        return self.state.standings()

    def report(self) -> Report:
        """The standings, head-to-head and a gauntlet's verdicts. It reads no match."""
        return self.state.report()


class Scoreboard(models.Model):
    """A tournament's `state` or a ladder's ratings, apart so that lists need not load it."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True)
    state = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each new `state`.")
    rating = models.JSONField(default=dict, help_text="How far the new ratings are worked out.")

    def __str__(self) -> str:
        return f"scoreboard of {self.tournament_id}"


class EntryStatus(models.TextChoices):
    ACTIVE = "active"
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"


class Entry(models.Model):
    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entries", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    status = models.CharField(max_length=12, choices=EntryStatus, default=EntryStatus.ACTIVE)
    version = models.PositiveIntegerField(null=True, help_text="Its active upload at the start.")
    fingerprint = models.CharField(
        max_length=64, blank=True, help_text="A ladder enters a player once for each piece of code."
    )
    forfeits_in_a_row = models.PositiveSmallIntegerField(default=0)
    seconds_thought = models.FloatField(default=0, help_text="In matches between hosted bots.")
    dropping = models.BooleanField(
        default=False, help_text="It is disqualified, and some of its results are still counted."
    )

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "player", "fingerprint"], name="entered_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"
