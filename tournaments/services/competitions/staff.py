"""A competition's staff, and the password links that they and its organiser can make."""

from uuid import UUID

from games.models import Match, Seat
from players.common.refusals import Forbidden, Invalid, NotFound
from players.models import Account
from players.services import passwords
from players.services.accounts import find_account
from tournaments.models import AuditAction, AuditEntry, Competition, Entry
from tournaments.refusals import AlreadyMember
from tournaments.services.competitions.access import (
    check_staff,
    get_competition,
    locked,
    member_named,
    tournaments_of,
)


def add(by: Account, competition_id: UUID, username: str) -> Account:
    with locked(competition_id) as competition:
        _check_organiser(by, competition)
        if not (account := find_account(username)) or not account.is_active:
            raise Invalid({"username": [f"There is no active account named {username!r}."]})
        if competition.is_run_by(account):
            raise AlreadyMember(f"{account} can manage this competition already.")
        competition.staff.add(account)
        competition.ladder.log.create(actor=by, action=AuditAction.ADD_STAFF, member=account)
    return account


def remove(by: Account, competition_id: UUID, username: str) -> None:
    with locked(competition_id) as competition:
        _check_organiser(by, competition)
        if not (account := find_account(username)) or not competition.staff.contains(account):
            raise NotFound(f"Nobody on the staff is named {username!r}.")
        competition.staff.remove(account)
        competition.ladder.log.create(actor=by, action=AuditAction.REMOVE_STAFF, member=account)


def password_path(by: Account, competition_id: UUID, username: str) -> str:
    """The path at which a member sets a new password."""
    check_staff(by, competition := get_competition(competition_id))
    account = member_named(competition, username).account
    if reason := why_no_password_link(by, competition, account):
        raise Forbidden(f"{reason} Only the server's operator can make its password link.")
    with locked(competition_id) as competition:
        competition.ladder.log.create(actor=by, action=AuditAction.RESET_LINK, member=account)
        return passwords.reset_path(account, by)


def why_no_password_link(by: Account, competition: Competition, account: Account) -> str | None:
    """Whoever has the link can use the account, so it must open nothing that is new to them."""
    organiser = competition.ladder.organiser
    if account.invited_by != organiser:
        return f"The account {account} was not created through {organiser}'s link."
    own = Competition.objects.run_by(by).filter(ladder__organiser=organiser)
    log = AuditEntry.objects.filter(tournament__in=own.values("pk"), player__isnull=False)
    once_entered = log.values("player")
    elsewhere = (
        account.memberships.exclude(competition__in=own),
        account.players.filter(teams=None).exclude(pk__in=once_entered),
        Entry.objects.filter(player__owner=account).exclude(tournament__in=tournaments_of(own)),
        Seat.objects.filter(player__owner=account, match__tournament_id=None),
        Match.objects.filter(creator=account, tournament_id=None),
    )
    if account.may_use_dashboard or any(rows.exists() for rows in elsewhere):
        return f"The account {account} also takes part in other things on this server."
    return None


def _check_organiser(by: Account, competition: Competition) -> None:
    if by != competition.ladder.organiser:
        raise Forbidden("Only the competition's own organiser can change its staff.")
