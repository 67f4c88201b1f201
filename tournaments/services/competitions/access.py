"""Finding and locking a competition, and the checks that come before changing it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Prefetch, Q, QuerySet

from players.common.refusals import Forbidden, NotFound
from players.common.statements import lock_rows
from players.models import Account, Player, Version
from tournaments.models import Competition, CompetitionStatus, Member, Submission, Team, Tournament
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


def hold_uploads(teams: QuerySet[Team]) -> None:
    """Wait for these teams' uploads and changes of version, and hold back any more."""
    lock_rows(Player.objects.filter(pk__in=teams.values("player")))
    lock_rows(Account.objects.filter(pk__in=teams.values("members__account")))


def with_teams(members: QuerySet[Member]) -> QuerySet[Member]:
    """The members, with their accounts and with their teams' versions and players."""
    teams = Team.objects.with_versions().select_related("player", "competition__ladder")
    return members.select_related("account").prefetch_related(Prefetch("team", teams))


def find_member(competition: Competition, account: Account | None) -> Member | None:
    return with_teams(competition.members.filter(account=account)).first() if account else None


def get_member(competition: Competition, account: Account) -> Member:
    if member := find_member(competition, account):
        return member
    raise NotAMember


def member_named(competition: Competition, username: str) -> Member:
    named = with_teams(competition.members.filter(account__username__iexact=username))
    if member := username.isprintable() and named.first():
        return member
    raise NotFound(f"There is no member named {username!r}.")


def tournaments_of(competitions: Collection[UUID] | QuerySet[Any]) -> QuerySet[Any]:
    """The ids of these competitions' ladders, finals and evaluations, for a subquery."""
    own = Q(pk__in=competitions) | Q(parent__in=competitions)
    return Tournament.with_ladders.filter(own).values("pk")


def teams_open_to(account: Account) -> QuerySet[Team]:
    """The teams whose code, reports and faults it may read: its own, and those of its students."""
    own = Q(pk__in=account.memberships.values("team"))
    return Team.objects.filter(own | Q(competition__in=Competition.objects.run_by(account)))


def readable_versions(account: Account, player: Player) -> QuerySet[Version]:
    """The player's versions whose code and report the account may read."""
    if player.owner_id == account.pk:
        return player.versions.all()
    shared = Submission.objects.filter(team__in=teams_open_to(account), version__player=player)
    readable = Q(author=account) | Q(readers=account) | Q(pk__in=shared.values("version"))
    as_baseline = Competition.objects.run_by(account).filter(baselines=player).values("pk")
    return player.versions.filter(readable | Q(competition_id__in=as_baseline)).distinct()


def check_manager(by: Account, competition: Competition) -> None:
    if not (by.is_superuser or competition.is_run_by(by)):
        raise Forbidden("Only the competition's organiser, its staff or an admin can do this.")


def check_staff(by: Account, competition: Competition) -> None:
    """Refuse admins too, for what shows members' names or code, or lets people in."""
    if not competition.is_run_by(by):
        raise Forbidden("Only the competition's own organiser and staff can do this.")


def check_not_cancelled(competition: Competition) -> None:
    if competition.status == CompetitionStatus.CANCELLED:
        raise WrongStatus("The competition is cancelled.")


def check_open(competition: Competition, team: Team | None = None) -> None:
    """Refuse after the class's deadline or, with `team`, after that team's."""
    check_not_cancelled(competition)
    if not (team or competition).is_open:
        raise WrongStatus("The competition's deadline has passed.")
