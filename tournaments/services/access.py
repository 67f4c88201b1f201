"""Finding and locking a tournament, and the checks that come before changing it."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from players.common.refusals import Forbidden, NotFound
from players.models import Account
from tournaments.models import Tournament, TournamentStatus
from tournaments.refusals import WrongStatus


def get_tournament(tournament_id: UUID, among: QuerySet[Tournament] | None = None) -> Tournament:
    try:
        return (Tournament.objects if among is None else among).get(pk=tournament_id)
    except Tournament.DoesNotExist:
        raise NotFound(f"There is no tournament {tournament_id}.") from None


@contextmanager
def locked(tournament_id: UUID) -> Iterator[Tournament]:
    with transaction.atomic():
        yield get_tournament(tournament_id, Tournament.objects.select_for_update(no_key=True))


def check_manager(by: Account, tournament: Tournament) -> None:
    if not tournament.is_managed_by(by):
        raise Forbidden("Only the tournament's organiser or an admin can do this.")


def check_status(tournament: Tournament, *allowed: TournamentStatus) -> None:
    if tournament.status not in allowed:
        raise WrongStatus(f"The tournament is {tournament.status}, not {' or '.join(allowed)}.")
