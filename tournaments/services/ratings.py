"""Applying rated tournaments and matches from seeks to their game's leaderboard."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Max, QuerySet

from games.engine.validation import GAME_ERROR
from games.models import Match, Queue
from games.models.match import AWAITS_RATING
from games.services import jobs
from games.services.leases import Lease
from players.common.statements import lock_rows
from players.models import Leaderboard, RatingPeriod
from players.services import ratings
from players.services.ratings import MatchPlaces, Rerating
from tournaments.models import Rotation, Stage, Tournament, TournamentStatus
from tournaments.services import results

RATE_MATCHES = "tournaments.rate_matches"
MATCHES_A_PERIOD = 100


@dataclass
class Calculation(Rerating):
    """A tournament's new ratings. A large calculation takes many steps, and is saved after each."""

    disqualified: list[int] = field(default_factory=list)
    last_rotation: int = 0
    is_complete: bool = False
    began_again: bool = False
    """If so, newer tournaments wait for it, or a series of small ones could restart it for ever."""


def calculate(tournament: Tournament, has_time: Callable[[], bool] = lambda: True) -> Calculation:
    """Resume the stored calculation, or restart it if its inputs have changed."""
    saved = tournament.scoreboard.rating
    calculation = Calculation(**saved) if saved else _new_calculation(tournament)
    if not _is_current(calculation, tournament):
        calculation = replace(_new_calculation(tournament), began_again=True)
    stopped = set(tournament.stopped_matches.values_list("pk", flat=True))
    counted = tournament.rotation_set.filter(stage=Stage.COUNTED)
    for rotation in results.in_order(counted, after=calculation.last_rotation):
        if set(calculation.disqualified).isdisjoint(rotation.entrants):
            for match in _matches_of(tournament, rotation, stopped):
                calculation.add(match)
        calculation.last_rotation = rotation.pk
        if not has_time():
            return calculation
    calculation.is_complete = True
    return calculation


def rate(tournament: Tournament, calculation: Calculation, ended_at: datetime) -> bool:
    """Apply a locked tournament's ratings to the leaderboard.

    Returns False if the calculation is incomplete or out of date. It is then stored for the next
    step.
    """
    with ratings.locked_leaderboard(tournament.game) as leaderboard:
        is_rated = calculation.is_complete and _is_current(calculation, tournament)
        if is_rated:
            ratings.apply(_enter(leaderboard, tournament, ended_at), calculation)
            ratings.rank(leaderboard)
    tournament.scoreboard.rating = {} if is_rated else asdict(calculation)
    tournament.scoreboard.save(update_fields=["rating"])
    return is_rated


def must_wait(tournament: Tournament) -> bool:
    """Whether an older tournament with one of the same entrants is on its second calculation."""
    older = _calculating_again(tournament.game).filter(created_at__lt=tournament.created_at)
    return older.filter(entries__player__in=tournament.entries.values("player")).exists()


def sweep() -> None:
    """Ask for the rating of each game's ended matches from seeks."""
    for game in Match.objects.filter(AWAITS_RATING).values_list("game", flat=True).distinct():
        jobs.request(RATE_MATCHES, game, Queue.LIVE, None)


def rate_matches(game: str, lease: Lease) -> None:
    """The job: count the earliest of those matches as one rating period."""
    if _calculating_again(game).exists():
        return  # or these changes could restart that calculation for ever
    waiting = Match.objects.filter(AWAITS_RATING, game=game)
    earliest = list(waiting.order_by("ended_at").values_list("pk", flat=True)[:MATCHES_A_PERIOD])
    with transaction.atomic():
        matches = Match.objects.filter(pk__in=lock_rows(waiting.filter(pk__in=earliest)))
        if ended_at := matches.aggregate(last=Max("ended_at"))["last"]:
            with ratings.locked_leaderboard(game) as leaderboard:
                period = leaderboard.periods.create(name="Matches from seeks", ended_at=ended_at)
                matches.update(rating_period=period)
                ratings.apply(period, _rerating_of(period))
                ratings.rank(leaderboard)


def rebuild(game: str) -> int:
    """Recompute a leaderboard from the results, and return how many tournaments it counts."""
    with ratings.locked_leaderboard(game) as leaderboard:
        ratings.clear(leaderboard)
        finished = Tournament.objects.filter(
            game=game, rated=True, status=TournamentStatus.FINISHED
        )
        tournaments = leaderboard.periods.exclude(tournament_id=None)
        tournaments.exclude(tournament_id__in=finished.values("pk")).delete()
        missed = finished.exclude(pk__in=tournaments.values("tournament_id"))
        for tournament in missed.order_by("ended_at", "pk"):
            assert tournament.ended_at
            _enter(leaderboard, tournament, tournament.ended_at)
        for period in leaderboard.periods.order_by("pk"):
            if period.tournament_id:
                ratings.apply(period, calculate(finished.get(pk=period.tournament_id)))
            else:
                ratings.apply(period, _rerating_of(period))
        ratings.rank(leaderboard)
        return tournaments.count()


def _calculating_again(game: str) -> QuerySet[Tournament]:
    return Tournament.objects.filter(
        status=TournamentStatus.RUNNING, game=game, scoreboard__rating__began_again=True
    )


def _rerating_of(period: RatingPeriod) -> Rerating:
    """For a period of matches from seeks, beginning from the current ratings."""
    matches = period.matches.exclude(end_reason=GAME_ERROR).order_by("ended_at", "pk")
    results = [
        ([player.pk for player in match.players if player], match.result["places"])
        for match in matches.with_players().only("result", "rating_period")
        if match.result
    ]
    players = {player for seated, _places in results for player in seated}
    rerating = Rerating(before=ratings.skills_of(period.leaderboard_id, players))
    for result in results:
        rerating.add(result)
    return rerating


def _new_calculation(tournament: Tournament) -> Calculation:
    return Calculation(
        before=ratings.skills_of(tournament.game, [player.pk for player in tournament.players]),
        disqualified=sorted(tournament.state.draws.disqualified),
    )


def _is_current(calculation: Calculation, tournament: Tournament) -> bool:
    """False if an entrant has since been disqualified, or been rated by another tournament."""
    new = _new_calculation(tournament)
    return (calculation.before, calculation.disqualified) == (new.before, new.disqualified)


def _matches_of(tournament: Tournament, row: Rotation, stopped: set[UUID]) -> list[MatchPlaces]:
    """Without those that an error in the game has stopped, as they say nothing about skill."""
    rotation, outcomes = row.result()
    left_out = {n for n, pk in enumerate(row.match_ids()) if pk in stopped} if stopped else ()
    return [
        ([tournament.players[entrant].pk for entrant in lineup], outcome.places)
        for n, (lineup, outcome) in enumerate(zip(rotation.lineups(), outcomes, strict=True))
        if n not in left_out
    ]


def _enter(leaderboard: Leaderboard, tournament: Tournament, ended_at: datetime) -> RatingPeriod:
    """Append the tournament to the leaderboard's ordered list of periods."""
    return leaderboard.periods.create(
        tournament_id=tournament.pk, name=tournament.name, ended_at=ended_at
    )
