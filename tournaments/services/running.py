"""A running tournament's next step. It may be taken at any time, any number of times.

A step is a few short transactions. What may take long, such as a draw or the ratings, is worked out
between them, and is stored only if the tournament has not changed meanwhile.
"""

from uuid import UUID

from django.utils import timezone

from games.services.leases import Lease
from tournaments.models import Stage, Tournament, TournamentStatus
from tournaments.services import dropping, live, ratings, results, scheduling, statuses
from tournaments.services.access import locked
from tournaments.services.queueing import request_advance


def advance(tournament_id: str, lease: Lease) -> None:
    """The job: count what was played, then draw, schedule or finish."""
    pk = UUID(tournament_id)
    if not dropping.drop_some(pk):
        request_advance(pk)
    with locked(pk) as tournament:
        if tournament.status not in (TournamentStatus.RUNNING, TournamentStatus.PAUSED):
            return
        results.collect(tournament)
        tournament.save()
    if results.leg_is_played(tournament) and not _close_leg(tournament, lease):
        return
    if tournament.state.draws.open_leg:
        _play_on(pk)
    else:
        _finish(tournament, lease)


def sweep() -> None:
    """Ask for the steps that nothing has asked for, such as for room that another has left."""
    for tournament in Tournament.objects.filter(status=TournamentStatus.RUNNING):
        to_play = tournament.rotation_set.filter(stage__in=[Stage.WAITING, Stage.PLAYING])
        if (
            not to_play.exists()
            or results.has_uncounted(tournament)
            or live.could_start_a_match(tournament)
        ):
            request_advance(tournament.pk)


def _close_leg(tournament: Tournament, lease: Lease) -> bool:
    """False if the tournament changed meanwhile. Whoever changed it has asked for another step."""
    draws = tournament.state.draws
    drawn_from = (draws.closed, len(draws.departures))
    results.close_leg(tournament, lease.renew)
    with locked(tournament.pk) as latest:
        stored = latest.state.draws
        if latest.is_over or (stored.closed, len(stored.departures)) != drawn_from:
            return False
        latest.state.format.draws, latest.scheduled_rotations = draws, 0
        results.store_state(latest)
        latest.save()
    return True


def _play_on(tournament_id: UUID) -> None:
    with locked(tournament_id) as tournament:
        leg = tournament.state.draws.open_leg
        if leg and tournament.status == TournamentStatus.RUNNING:
            scheduling.extend_schedule(tournament, leg)
            tournament.save()
            live.start_matches(tournament)


def _finish(tournament: Tournament, lease: Lease) -> None:
    """A rated tournament finishes in the transaction that updates its leaderboard."""
    if tournament.rated and ratings.must_wait(tournament):
        return  # the sweep asks again
    calculation = ratings.calculate(tournament, lease.has_time) if tournament.rated else None
    with locked(tournament.pk) as latest:
        if latest.status != TournamentStatus.RUNNING or latest.dropping:
            return
        now = timezone.now()
        if calculation and not ratings.rate(latest, calculation, now):
            request_advance(latest.pk)
            return
        statuses.finish(latest, now)
