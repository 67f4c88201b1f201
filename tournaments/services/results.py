"""Counting finished rotations into the standings, each exactly once."""

from collections.abc import Callable, Iterable, Iterator
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from games.models import Match, MatchStatus
from games.models.match import MatchQuerySet
from games.services import seeds
from tournaments.formats.format import Results
from tournaments.models import Rotation, Stage, Tournament
from tournaments.services import attendance, pace
from tournaments.standings.outcome import Outcome

ROTATIONS_A_READ = 500


def collect(tournament: Tournament) -> None:
    """Count what a locked tournament has played. It may lock matches, to unseal them."""
    _settle_live_rotations(tournament)
    played = list(tournament.rotation_set.filter(stage=Stage.PLAYED))
    if not played:
        return
    disqualified = tournament.state.draws.disqualified
    counted = [rotation for rotation in played if disqualified.isdisjoint(rotation.entrants)]
    tournament.state.count(rotation.result() for rotation in counted)
    set_stage(counted, Stage.COUNTED)
    set_stage(set(played).difference(counted), Stage.DROPPED)
    hosted = sum(len(rotation.outcomes) for rotation in played if rotation.batch)
    pace.add_finished(tournament, hosted, timezone.now())
    pace.add_thinking(tournament, played)
    store_state(tournament)


def has_uncounted(tournament: Tournament) -> bool:
    """Whether `collect` would find anything. This takes no lock."""
    if tournament.rotation_set.filter(stage=Stage.PLAYED).exists():
        return True
    return _finished_among(_awaited_matches(tournament)).exists()


def leg_is_played(tournament: Tournament) -> bool:
    """Whether there is an open leg, and every match of it has been counted."""
    format, draws = tournament.state.format, tournament.state.draws
    drawn = sum(map(format.match_count, draws.legs))
    return draws.open_leg is not None and tournament.finished_matches == drawn


def close_leg(tournament: Tournament, meanwhile: Callable[[], None] = lambda: None) -> None:
    """Close the open leg and draw the next, in memory. `meanwhile` is called at each rotation."""
    draws = tournament.state.draws
    assert draws.open_leg

    def results() -> Results:
        for row in in_order(tournament.rotation_set.filter(leg=draws.closed)):
            meanwhile()
            rotation, outcomes = row.result()
            yield rotation, [outcome.places for outcome in outcomes]

    tournament.state.format.finish_leg(draws.open_leg, results())


def store_state(tournament: Tournament) -> None:
    """Write a locked tournament's state. The caller saves the tournament's own row."""
    scoreboard = tournament.scoreboard
    scoreboard.state, scoreboard.revision = tournament.state.dump(), scoreboard.revision + 1
    scoreboard.save(update_fields=["state", "revision"])
    tournament.total_matches = tournament.state.format.total_matches()


def set_stage(rotations: Iterable[Rotation], stage: Stage) -> None:
    Rotation.objects.filter(pk__in=[rotation.pk for rotation in rotations]).update(stage=stage)


def in_order(rotations: QuerySet[Rotation], after: int = 0) -> Iterator[Rotation]:
    """The rotations after this id, in schedule order. No cursor is left open between reads."""
    while some := list(rotations.filter(pk__gt=after).order_by("pk")[:ROTATIONS_A_READ]):
        yield from some
        after = some[-1].pk


def _settle_live_rotations(tournament: Tournament) -> None:
    awaited = _awaited_matches(tournament)
    finished = list(_finished_among(awaited).with_players().order_by("ended_at", "pk"))
    unsealing = []
    for match in finished:
        rotation, number = awaited[match.pk]
        rotation.outcomes[number] = Outcome.of(match.referee)
        if len(rotation.outcomes) == len(rotation.entrants) and all(rotation.outcomes):
            rotation.stage = Stage.PLAYED
            unsealing += rotation.match_ids()
        rotation.save(update_fields=["stage", "outcomes"])
    seeds.unseal(Match.objects.filter(pk__in=unsealing))
    pace.add_finished(tournament, len(finished), timezone.now())
    attendance.note_forfeits(tournament, finished)


def _awaited_matches(tournament: Tournament) -> dict[UUID, tuple[Rotation, int]]:
    """The live matches with no outcome yet, each with its rotation and its place in that."""
    return {
        match_id: (rotation, number)
        for rotation in tournament.rotation_set.filter(stage=Stage.PLAYING)
        for number, match_id in enumerate(rotation.match_ids()[: len(rotation.outcomes)])
        if rotation.outcomes[number] is None
    }


def _finished_among(match_ids: Iterable[UUID]) -> MatchQuerySet:
    return Match.objects.filter(pk__in=match_ids, status=MatchStatus.FINISHED)
