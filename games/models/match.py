import uuid
from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Prefetch, Q, Subquery, Value, When
from django.db.models.functions import Cast
from django.utils import timezone

from games.engine.game import MOST_SEATS
from games.engine.referee import Referee
from games.engine.replay import History
from games.engine.snapshot import resume
from games.engine.validation import GAME_ERROR
from games.models.game import GameBoundModel
from games.models.job import Queue
from players.models import Account, Player, RatingPeriod

OUTSIDE_LADDERS = Q(in_ladder=False)
STOPPED = Q(end_reason=GAME_ERROR)
AWAITS_RATING = Q(rated=True, rating_period=None, ended_at__isnull=False)
"""It names no status, or SQLite would use that index and read every finished match."""


class MatchStatus(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class SeatOutcome(models.TextChoices):
    """How a match ended for a seat."""

    WON = "won"
    TIED = "tied", "Tied for first"
    LOST = "lost"
    AHEAD = "ahead", "Finished ahead"
    LEVEL = "level", "Finished level"
    BEHIND = "behind", "Finished behind"


OPPONENTS_PLACE = {"ahead": "gt", "level": "exact", "behind": "lt"}
"""For the outcomes that are relative to an opponent, the lookup from its place to the seat's."""


class MatchQuerySet(models.QuerySet["Match"]):
    def with_players(self) -> Self:
        """Fetch every match's players in one more query."""
        seats = Seat.objects.select_related("player")
        return self.prefetch_related(Prefetch("seats", seats))

    def seating(self, player_name: str) -> Self:
        """A player's matches, newest first, straight from an index however many they are."""
        player = Subquery(Player.objects.filter(name=player_name).values("pk"))
        own = self.filter(seats__player=player, seats__listed_at__isnull=False)
        return own.annotate(listed_at=F("seats__listed_at")).order_by("-listed_at", "pk")

    def between(self, player: str, opponent: str | None = None, outcome: str | None = None) -> Self:
        """`seating`, narrowed to those against an opponent, and to an outcome for its own seat."""
        found, seats = self.seating(player), Seat.objects.filter(match=OuterRef("pk"))
        if opponent:
            others = seats.held_by(opponent)
            # Against itself, it is the seat that does not list the match.
            found = found.filter(
                Exists(others.filter(listed_at=None) if opponent == player else others)
            )
        own = seats.held_by(player)
        if outcome in OPPONENTS_PLACE:
            return found.filter(Exists(own.compared_with(opponent, OPPONENTS_PLACE[outcome])))
        return found.filter(Exists(own.with_outcome(outcome))) if outcome else found

    def with_version(self, player: str, version: int) -> Self:
        """Those in which the player played this version of its uploads."""
        seats = Seat.objects.filter(match=OuterRef("pk")).held_by(player)
        return self.filter(Exists(seats.with_version(version)))

    def findable(self) -> Self:
        """Without the unlisted matches that still wait for players."""
        return self.exclude(listed=False, status=MatchStatus.WAITING)

    def outside_ladders(self) -> Self:
        """Without the matches of competitions' ladders, which would drown all the others."""
        return self.filter(OUTSIDE_LADDERS)

    def unfinished(self) -> Self:
        return self.filter(status__in=[MatchStatus.WAITING, MatchStatus.RUNNING])

    def locked(self) -> Self:
        """Lock the rows, always in id order so that two transactions cannot wait for each other."""
        return self.select_for_update(no_key=True).order_by("pk")


class Match(GameBoundModel):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    creator = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    # Not a foreign key: tournaments know about matches, never the other way round.
    tournament_id = models.UUIDField(null=True)
    in_ladder = models.BooleanField(
        default=False, help_text="Its `tournament_id` is a competition's, whose ladder played it."
    )
    listed = models.BooleanField(default=True, help_text="Lists show it while it waits.")
    is_challenge = models.BooleanField(
        default=False, help_text="Its creator has seated somebody else's player."
    )
    rated = models.BooleanField(default=False, help_text="It is from seeks, and moves ratings.")
    rating_period = models.ForeignKey(
        RatingPeriod, models.PROTECT, null=True, related_name="matches", db_index=False
    )
    move_seconds = models.FloatField(null=True)
    match_seconds = models.FloatField(null=True, help_text="Each hosted seat's time bank.")
    time_used = models.JSONField(
        null=True, help_text="By seat, a hosted bot's seconds from its bank and for restarts."
    )
    created_at = models.DateTimeField(default=timezone.now)
    versions = models.JSONField(
        default=list, help_text="By seat, once it starts. Empty with no upload in it."
    )

    seed = models.CharField(max_length=200)
    chosen_seed = models.BooleanField(default=False)
    duplicate_deal = models.BooleanField(default=False, help_text="Its tournament unseals it.")
    sealed = models.BooleanField(default=True, help_text="The seed is still a secret.")

    # With the seed, these are the match.
    moves = models.JSONField(default=list)
    forced = models.JSONField(default=list)
    forfeits = models.JSONField(default=list)

    # These follow from their replay, and are kept for speed and for queries.
    snapshot = models.TextField(blank=True)
    turn = models.PositiveIntegerField(default=0)
    to_move = models.PositiveSmallIntegerField(null=True)
    mover = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    result = models.JSONField(null=True)

    status = models.CharField(max_length=10, choices=MatchStatus, default=MatchStatus.WAITING)
    paused = models.BooleanField(default=False, help_text="No clock runs and no bot moves.")
    deadline = models.DateTimeField(null=True, help_text="When the server moves for the mover.")
    expires_at = models.DateTimeField(null=True, help_text="When it is cancelled if left alone.")
    ended_at = models.DateTimeField(null=True)
    end_reason = models.CharField(max_length=40, blank=True)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["created_at"], condition=OUTSIDE_LADDERS, name="listed_match"),
            models.Index(
                fields=["game", "created_at"], condition=OUTSIDE_LADDERS, name="listed_by_game"
            ),
            models.Index(
                fields=["status", "created_at"], condition=OUTSIDE_LADDERS, name="listed_by_status"
            ),
            models.Index(fields=["created_at"], name="match_by_time"),
            models.Index(fields=["tournament_id", "created_at"], name="match_by_tournament"),
            models.Index(fields=["status", "created_at"], name="match_by_status"),
            models.Index(
                fields=["ended_at"], condition=Q(tournament_id=None), name="single_match_ended"
            ),
            models.Index(fields=["created_at"], condition=STOPPED, name="stopped_by_time"),
            models.Index(fields=["tournament_id"], condition=STOPPED, name="stopped_by_tournament"),
            models.Index(
                fields=["game", "ended_at"], condition=AWAITS_RATING, name="awaits_rating"
            ),
            *(
                models.Index(
                    fields=[field],
                    condition=Q(**{f"{field}__isnull": False}),
                    name=f"match_{field}",
                )
                for field in ("mover", "deadline", "expires_at", "rating_period")
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status="running", mover__isnull=False, to_move__isnull=False)
                | (~Q(status="running") & Q(mover=None, to_move=None, deadline=None)),
                name="only_a_running_match_has_a_mover",
            ),
            models.CheckConstraint(
                condition=Q(status="finished", result__isnull=False)
                | (~Q(status="finished") & Q(result__isnull=True)),
                name="only_a_finished_match_has_a_result",
            ),
            models.CheckConstraint(
                condition=Q(sealed=True) | Q(status__in=["finished", "cancelled"]),
                name="a_live_match_is_sealed",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_game_display()} match"

    @cached_property
    def players(self) -> list[Player | None]:
        """Its players by seat. None is an open seat."""
        return [seat.player for seat in self.seats.all()]

    @property
    def player_names(self) -> list[str | None]:
        return [player.name if player else None for player in self.players]

    @property
    def seat_versions(self) -> list[int | None]:
        """The upload that each seat plays, or None."""
        return list(self.versions) or [None] * len(self.players)

    @property
    def is_over(self) -> bool:
        return self.status in (MatchStatus.FINISHED, MatchStatus.CANCELLED)

    def account_for(self, bot: Player) -> int | None:
        """Whose share of the workers a hosted seat uses. A house bot has no owner to ask."""
        if self.is_challenge:
            return self.creator_id
        remote = (player.owner_id for player in self.players if player and not player.is_hosted)
        return bot.owner_id or self.creator_id or next(remote, None)

    @property
    def queue(self) -> Queue:
        """Where its bots' moves are queued: as live work while a remote seat is still in it."""
        forfeited = {forfeit["seat"] for forfeit in self.forfeits}
        still_in = (player for seat, player in enumerate(self.players) if seat not in forfeited)
        return Queue.BULK if all(player and player.is_hosted for player in still_in) else Queue.LIVE

    def history(self) -> History:
        return History.of(self.referee)

    @cached_property
    def referee(self) -> Referee:
        """The current position. Play on it, and `store.save_positions` makes the fields follow."""
        stored = History(
            game=self.rules,
            seats=len(self.players),
            options=self.options,
            seed=self.seed,
            moves=self.moves,
            forced=self.forced,
            forfeits=self.forfeits,
        )
        return resume(stored, self.snapshot)


class SeatQuerySet(models.QuerySet["Seat"]):
    def held_by(self, name: str) -> Self:
        """For one match's seats. Without the `+ 0`, SQLite would read all of that player's."""
        player = Subquery(Player.objects.filter(name=name).values("pk"))
        return self.alias(holder=F("player") + 0).filter(holder=player)

    def with_version(self, version: int) -> Self:
        in_seat = (Q(number=n, **{f"match__versions__{n}": version}) for n in self._numbers())
        return self.filter(Q(*in_seat, _connector=Q.OR))

    def with_outcome(self, outcome: str) -> Self:
        numbers = self._numbers()
        is_first = [Q(**{f"match__result__places__{number}": 1}) for number in numbers]
        places = self.filter(match__status=MatchStatus.FINISHED).alias(
            own=Case(*(When(is_first[n], number=n, then=1) for n in numbers), default=0),
            firsts=sum((Case(When(each, then=1), default=0) for each in is_first), Value(0)),
        )
        if outcome == SeatOutcome.LOST:
            return places.filter(own=0)
        winners = places.filter(own=1)
        return winners.filter(firsts=1) if outcome == SeatOutcome.WON else winners.exclude(firsts=1)

    def compared_with(self, opponent: str | None, lookup: str) -> Self:
        """The seats with another seat in their match whose place is `gt`, `exact` or `lt` theirs.

        With `opponent`, the other seat must be that player's.
        """
        places = (When(number=n, then=F(f"match__result__places__{n}")) for n in self._numbers())
        place = Cast(Case(*places), models.IntegerField())
        others = Seat.objects.filter(match=OuterRef("match")).exclude(number=OuterRef("number"))
        others = (others.held_by(opponent) if opponent else others).alias(place=place)
        compared = others.filter(**{f"place__{lookup}": OuterRef("own")})
        return self.annotate(own=place).filter(Exists(compared))

    def _numbers(self) -> range:
        """Every number that a seat can have. A query can index a JSON list only by a constant."""
        return range(MOST_SEATS)


class Seat(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="seats", db_index=False
    )
    listed_at = models.DateTimeField(
        null=True, help_text="When the match was created, on just one of a player's seats in it."
    )

    objects = SeatQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        indexes = [models.Index(fields=["player", "listed_at"], name="seat_by_player")]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="seat_number")]

    def __str__(self) -> str:
        return f"seat {self.number} of {self.match_id}"


class Checkpoint(models.Model):
    """A position in a long match, so that a later turn can be reached without a whole replay."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="checkpoints", db_index=False)
    turn = models.PositiveIntegerField()
    snapshot = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "turn"], name="one_checkpoint")]

    def __str__(self) -> str:
        return f"turn {self.turn} of {self.match_id}"


class Ending(models.Model):
    """News for a remote player that its match is over. An account's ids rise in commit order."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    match = models.ForeignKey(Match, models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["account", "id"], name="ending_by_account")]

    def __str__(self) -> str:
        return f"end of {self.match_id}"


class BotFault(models.Model):
    """Why a hosted bot's move was forced. It may name cards, so it is sealed with its match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="faults")
    seat = models.PositiveSmallIntegerField()
    turn = models.PositiveIntegerField()
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"fault at turn {self.turn}"
