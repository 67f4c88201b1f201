"""Counting finished rotations into the standings, each exactly once."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils import timezone

from games.models import Match, MatchStatus
from games.services import store
from tournaments.formats.format import Results
from tournaments.models import Rotation, Stage, Tournament
from tournaments.services import attendance, pace
from tournaments.standings.contest import RotationResult
from tournaments.standings.outcome import Outcome


def collect(tournament: Tournament) -> None:
    """Count what a locked tournament has played, and draw its next leg if one has ended."""
    _settle_live_rotations(tournament)
    played = list(tournament.rotation_set.filter(stage=Stage.PLAYED))
    if not played:
        return
    tournament.contest.count(rotation.result() for rotation in played)
    hosted = sum(len(rotation.outcomes) for rotation in played if rotation.batch)
    pace.add_finished(tournament, hosted, timezone.now())
    pace.add_thinking(tournament, played)
    Rotation.objects.filter(pk__in=[rotation.pk for rotation in played]).update(stage=Stage.COUNTED)
    _finish_leg_if_played(tournament)
    store_contest(tournament)


def recount(tournament: Tournament) -> None:
    tournament.contest.recount(_in_order(tournament.rotation_set.filter(stage=Stage.COUNTED)))


def store_contest(tournament: Tournament) -> None:
    tournament.scoreboard.state = tournament.contest.dump()
    tournament.scoreboard.save()
    tournament.total_matches = tournament.contest.format.total_matches()


def counted_matches(tournament: Tournament) -> Iterator[tuple[list[int], list[int]]]:
    """The (player ids, places), both by seat, of the matches in the standings, as scheduled."""
    player_ids = [player.pk for player in tournament.players]
    disqualified = tournament.contest.course.disqualified
    for rotation, outcomes in _in_order(tournament.rotation_set.filter(stage=Stage.COUNTED)):
        if disqualified.isdisjoint(rotation.entrants):
            for lineup, outcome in zip(rotation.lineups(), outcomes, strict=True):
                yield [player_ids[entrant] for entrant in lineup], outcome.places


def _in_order(rotations: QuerySet[Rotation]) -> Iterator[RotationResult]:
    for rotation in rotations.order_by("pk").iterator():
        yield rotation.result()


def _settle_live_rotations(tournament: Tournament) -> None:
    awaited = {
        match_id: (rotation, number)
        for rotation in tournament.rotation_set.filter(stage=Stage.PLAYING)
        for number, match_id in enumerate(rotation.match_ids()[: len(rotation.outcomes)])
        if rotation.outcomes[number] is None
    }
    newly = Match.objects.filter(pk__in=awaited, status=MatchStatus.FINISHED)
    finished = list(newly.with_players().order_by("ended_at", "pk"))
    for match in finished:
        rotation, number = awaited[match.pk]
        rotation.outcomes[number] = Outcome.of(match.referee)
        if len(rotation.outcomes) == len(rotation.entrants) and all(rotation.outcomes):
            rotation.stage = Stage.PLAYED
            store.unseal(Match.objects.filter(pk__in=rotation.match_ids()))
        rotation.save(update_fields=["stage", "outcomes"])
    pace.add_finished(tournament, len(finished), timezone.now())
    attendance.note_forfeits(tournament, finished)


def _finish_leg_if_played(tournament: Tournament) -> None:
    format, course = tournament.contest.format, tournament.contest.course
    if course.open_leg and tournament.finished_matches == sum(map(format.match_count, course.legs)):
        rotations = _in_order(tournament.rotation_set.filter(leg=course.closed))
        results: Results = (
            (rotation, [outcome.places for outcome in outcomes]) for rotation, outcomes in rotations
        )
        format.finish_leg(course.open_leg, results)
        tournament.scheduled_rotations = 0
