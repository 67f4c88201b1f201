"""Feeding rated tournaments to their game's leaderboard."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime

from players.models import Leaderboard, RatedTournament
from players.services import ratings
from players.services.ratings import MatchPlaces, Rerating
from tournaments.models import Rotation, Stage, Tournament, TournamentStatus
from tournaments.services import results


@dataclass
class Calculation(Rerating):
    """A tournament's new ratings. A large one's take many steps, and are stored between them."""

    disqualified: list[int] = field(default_factory=list)
    last_rotation: int = 0
    is_complete: bool = False
    began_again: bool = False
    """If so, newer tournaments wait for it, or a run of small ones could stop it for ever."""


def calculate(tournament: Tournament, has_time: Callable[[], bool] = lambda: True) -> Calculation:
    """Go on from the stored calculation, or begin again if what it began from has changed."""
    saved = tournament.scoreboard.rating
    calculation = Calculation(**saved) if saved else _new_calculation(tournament)
    if not _still_holds(calculation, tournament):
        calculation = replace(_new_calculation(tournament), began_again=True)
    counted = tournament.rotation_set.filter(stage=Stage.COUNTED)
    for rotation in results.in_order(counted, after=calculation.last_rotation):
        if set(calculation.disqualified).isdisjoint(rotation.entrants):
            for match in _matches_of(tournament, rotation):
                calculation.add(match)
        calculation.last_rotation = rotation.pk
        if not has_time():
            return calculation
    calculation.is_complete = True
    return calculation


def rate(tournament: Tournament, calculation: Calculation, ended_at: datetime) -> bool:
    """Move the leaderboard by a locked tournament.

    False if the calculation is not complete or no longer holds. It is then kept for the next step.
    """
    with ratings.locked_leaderboard(tournament.game) as leaderboard:
        is_rated = calculation.is_complete and _still_holds(calculation, tournament)
        if is_rated:
            ratings.apply(_enter(leaderboard, tournament, ended_at), calculation)
    tournament.scoreboard.rating = {} if is_rated else asdict(calculation)
    tournament.scoreboard.save(update_fields=["rating"])
    return is_rated


def must_wait(tournament: Tournament) -> bool:
    """Whether an older tournament with one of the same entrants is on its second calculation."""
    return Tournament.objects.filter(
        status=TournamentStatus.RUNNING,
        game=tournament.game,
        created_at__lt=tournament.created_at,
        scoreboard__rating__began_again=True,
        entries__player__in=tournament.entries.values("player"),
    ).exists()


def rebuild(game: str) -> int:
    """Work a leaderboard out again from the results, and say how many tournaments it counts."""
    with ratings.locked_leaderboard(game) as leaderboard:
        ratings.clear(leaderboard)
        finished = Tournament.objects.filter(
            game=game, rated=True, status=TournamentStatus.FINISHED
        )
        leaderboard.tournaments.exclude(tournament_id__in=finished.values("pk")).delete()
        missed = finished.exclude(pk__in=leaderboard.tournaments.values("tournament_id"))
        for tournament in missed.order_by("ended_at", "pk"):
            assert tournament.ended_at
            _enter(leaderboard, tournament, tournament.ended_at)
        for rated in leaderboard.tournaments.order_by("pk"):
            ratings.apply(rated, calculate(finished.get(pk=rated.tournament_id)))
        return leaderboard.tournaments.count()


def _new_calculation(tournament: Tournament) -> Calculation:
    return Calculation(
        before=ratings.skills_of(tournament.game, [player.pk for player in tournament.players]),
        disqualified=sorted(tournament.state.draws.disqualified),
    )


def _still_holds(calculation: Calculation, tournament: Tournament) -> bool:
    """False if an entrant has since been disqualified, or been rated by another tournament."""
    new = _new_calculation(tournament)
    return (calculation.before, calculation.disqualified) == (new.before, new.disqualified)


def _matches_of(tournament: Tournament, row: Rotation) -> list[MatchPlaces]:
    rotation, outcomes = row.result()
    return [
        ([tournament.players[entrant].pk for entrant in lineup], outcome.places)
        for lineup, outcome in zip(rotation.lineups(), outcomes, strict=True)
    ]


def _enter(leaderboard: Leaderboard, tournament: Tournament, ended_at: datetime) -> RatedTournament:
    """Give the tournament its place in the order of the leaderboard's."""
    return leaderboard.tournaments.create(
        tournament_id=tournament.pk, name=tournament.name, ended_at=ended_at
    )
