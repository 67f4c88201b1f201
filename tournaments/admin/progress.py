"""How far tournaments have come and whom they wait for, in a few queries however many they are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Count, Min

from games.engine.referee import STRIKES_TO_FORFEIT
from games.models import Match, MatchStatus, Outage, Seat
from players.models import PlayerKind
from tournaments.models import (
    AuditAction,
    AuditEntry,
    Entry,
    EntryStatus,
    Tournament,
    TournamentStatus,
)
from tournaments.templatetags.limits import duration_in_words

STUCK = timedelta(minutes=1)
"""A player that has not moved for this long, or for half of its clock, may never do so."""

Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Delay:
    player: str
    matches: int
    """How many wait for its move, or, if it is `elsewhere`, fill all its room there."""
    longest: timedelta = timedelta()
    elsewhere: bool = False
    clock: timedelta = timedelta()

    @property
    def longest_in_words(self) -> str:
        return duration_in_words(self.longest) if self.longest else ""


@dataclass
class ProgressReport:
    tournament: Tournament
    played_for: timedelta = timedelta()
    delays: list[Delay] = field(default_factory=list)
    """The worst first."""
    seconds_thought: dict[str, float] = field(default_factory=dict)
    """By hosted bot that is still entered."""

    @property
    def slowest_bot(self) -> tuple[str, float] | None:
        """The bot that has thought longest, and its percentage of all the bots' time."""
        if not (thought := self.seconds_thought):
            return None
        name = max(thought, key=thought.__getitem__)
        return name, 100 * thought[name] / sum(thought.values())

    @property
    def time_left(self) -> str:
        """The time to the end at the pace so far. Empty until there is a pace."""
        return duration_in_words(seconds) if (seconds := self._seconds_left) else ""

    @property
    def time_if_stuck(self) -> str:
        """How long the worst delay's matches can wait for it, if that is longer than the rest."""
        for worst in self.delays[:1]:
            wait = (STRIKES_TO_FORFEIT * worst.clock - worst.longest).total_seconds()
            if worst.longest > min(STUCK, worst.clock / 2) and wait > self._seconds_left:
                return duration_in_words(wait)
        return ""

    @property
    def _seconds_left(self) -> float:
        finished, total = self.tournament.finished_matches, self.tournament.total_matches
        if not finished or self.tournament.is_over:
            return 0
        seconds = self.played_for.total_seconds() * (total - finished) / finished
        limit = self.tournament.time_left
        return seconds if limit is None else min(seconds, limit.total_seconds())


def progress_of(tournaments: Iterable[Tournament], now: datetime) -> list[ProgressReport]:
    found = {tournament.pk: ProgressReport(tournament) for tournament in tournaments}
    outages = list(Outage.objects.order_by("-end").values_list("start", "end")[:1000])
    for pk, spell in _spells_of_play(list(found), now):
        lost = sum((_overlap(spell, outage) for outage in outages), timedelta())
        found[pk].played_for += spell[1] - spell[0] - lost
    under_way = (TournamentStatus.RUNNING, TournamentStatus.PAUSED)
    running = [pk for pk in found if found[pk].tournament.status in under_way]
    for pk, delay in (*_slow_to_move(running, now), *_busy_elsewhere(running)):
        found[pk].delays.append(delay)
    hosted = Entry.objects.filter(
        tournament__in=running, status=EntryStatus.ACTIVE, seconds_thought__gt=0
    )
    for pk, name, seconds in hosted.values_list("tournament", "player__name", "seconds_thought"):
        found[pk].seconds_thought[name] = seconds
    for progress in found.values():
        progress.delays.sort(key=lambda each: (each.longest, each.matches), reverse=True)
    return list(found.values())


def _spells_of_play(ids: Sequence[UUID], now: datetime) -> Iterator[tuple[UUID, Span]]:
    """From each start or resumption to the next pause."""
    actions = [AuditAction.START, AuditAction.PAUSE, AuditAction.RESUME]
    log = AuditEntry.objects.filter(tournament__in=ids, action__in=actions).order_by("pk")
    since: dict[UUID, datetime] = {}
    for pk, action, at in log.values_list("tournament", "action", "at"):
        if action == AuditAction.PAUSE:
            yield pk, (since.pop(pk), at)
        else:
            since[pk] = at
    yield from ((pk, (at, now)) for pk, at in since.items())


def _overlap(one: Span, other: Span) -> timedelta:
    return max(timedelta(), min(one[1], other[1]) - max(one[0], other[0]))


def _slow_to_move(running: Sequence[UUID], now: datetime) -> Iterator[tuple[UUID, Delay]]:
    waits = (
        Match.objects.filter(tournament_id__in=running, status=MatchStatus.RUNNING)
        .values_list("tournament_id", "mover__name", "move_seconds")
        .annotate(Count("pk"), Min("deadline"))
    )
    for pk, player, clock, matches, deadline in waits:
        if pk and deadline and clock:
            whole = timedelta(seconds=clock)
            yield pk, Delay(player, matches, now - deadline + whole, clock=whole)
        elif pk:
            yield pk, Delay(player, matches)


def _busy_elsewhere(running: Sequence[UUID]) -> Iterator[tuple[UUID, Delay]]:
    """Remote entrants that other tournaments have left no room for a match."""
    entries = Entry.objects.filter(
        tournament__in=running,
        status=EntryStatus.ACTIVE,
        player__kind=PlayerKind.REMOTE,
    )
    seats = Seat.objects.filter(
        player__in=entries.values("player"),
        match__status=MatchStatus.RUNNING,
        match__tournament_id__isnull=False,
    )
    held = set(seats.values_list("player__name", "match__tournament_id", "match"))
    in_all = Counter(player for player, _, _ in held)
    playing = {(player, pk) for player, pk, _ in held}
    for pk, player, most in entries.values_list(
        "tournament", "player__name", "player__max_matches"
    ):
        if in_all[player] >= most and (player, pk) not in playing:
            yield pk, Delay(player, in_all[player], elsewhere=True)
