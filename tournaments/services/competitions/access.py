"""Finding and locking a competition, and the checks that come before changing it."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from players.common.refusals import Forbidden, NotFound
from players.common.statements import lock_rows
from players.models import Account, Player
from tournaments.models import Competition, CompetitionStatus, Member, Tournament
from tournaments.refusals import NotAMember, WrongStatus


def get_competition(competition_id: UUID) -> Competition:
    try:
        return Competition.objects.get(pk=competition_id)
    except Competition.DoesNotExist:
        raise NotFound(f"There is no competition {competition_id}.") from None


@contextmanager
def locked(competition_id: UUID) -> Iterator[Competition]:
    with transaction.atomic():
        lock_rows(Tournament.with_ladders.filter(pk=competition_id, is_ladder=True))
        yield get_competition(competition_id)


def hold_uploads(members: QuerySet[Member]) -> None:
    """Wait for these members' uploads and changes of version, and hold back any more."""
    lock_rows(Player.objects.filter(pk__in=members.values("player")))
    lock_rows(Account.objects.filter(pk__in=members.values("account")))


def find_member(competition: Competition, account: Account | None) -> Member | None:
    members = competition.members.with_versions().select_related("player")
    return members.filter(account=account).first() if account else None


def get_member(competition: Competition, account: Account) -> Member:
    if member := find_member(competition, account):
        return member
    raise NotAMember


def check_manager(by: Account, competition: Competition) -> None:
    if not by.manages(competition.ladder.organiser_id):
        raise Forbidden("Only the competition's organiser or an admin can do this.")


def check_own(by: Account, competition: Competition) -> None:
    """Refuse all but its organiser, for what shows members' names or code, or lets people in."""
    if by.pk != competition.ladder.organiser_id:
        raise Forbidden("Only the competition's own organiser can do this.")


def check_open(competition: Competition) -> None:
    if competition.status == CompetitionStatus.CANCELLED:
        raise WrongStatus("The competition is cancelled.")
    if not competition.is_open:
        raise WrongStatus("The competition's deadline has passed.")
