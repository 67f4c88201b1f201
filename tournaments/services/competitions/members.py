"""Joining a competition, entering a player in it, and being removed from it."""

from uuid import UUID

from games.refusals import TakesNoUploads
from players.common.refusals import NotFound
from players.common.statements import lock_rows
from players.models import Account, Player
from players.refusals import NoConsent
from players.services import accounts
from players.services.keys import IssuedKey
from players.services.limits import joining_rate, signup_rate
from players.services.players import find_players
from tournaments.models import AuditAction, Competition, Member
from tournaments.refusals import (
    AlreadyEntered,
    AlreadyMember,
    CompetitionFull,
    WrongJoinCode,
    WrongStatus,
)
from tournaments.services.competitions import checking, submissions
from tournaments.services.competitions.access import (
    check_manager,
    check_open,
    check_own,
    get_member,
    hold_uploads,
    locked,
)
from tournaments.services.queueing import request_advance


def invited_to(join_code: str) -> Competition:
    if competition := Competition.objects.filter(join_code=join_code.lower()).first():
        return competition
    raise WrongJoinCode


def check_room(competition: Competition) -> None:
    check_open(competition)
    if competition.members.count() >= competition.max_members:
        raise CompetitionFull(f"The competition is full, with {competition.max_members:,} members.")


def sign_up(
    username: str, password: str, address: str, join_code: str, real_name: str = ""
) -> tuple[IssuedKey, Competition]:
    """Create an account and join with it, both or neither, whether or not sign-up is open."""
    try:
        competition = invited_to(join_code)
    except WrongJoinCode:
        signup_rate(address).spend()
        raise
    joining_rate(address).spend()
    account = accounts.applicant(username, password)
    with locked(competition.pk):
        key = accounts.store_account(account)
        join(account, competition.pk, join_code, real_name)
    return key, competition


def join(account: Account, competition_id: UUID, join_code: str, real_name: str = "") -> Member:
    with locked(competition_id) as competition:
        if invited_to(join_code) != competition:
            raise WrongJoinCode
        if competition.members.filter(account=account).exists():
            raise AlreadyMember
        check_room(competition)
        competition.members.create(account=account, real_name=real_name)
        competition.ladder.log.create(actor=account, action=AuditAction.JOIN)
        return get_member(competition, account)


def enter(
    account: Account, competition_id: UUID, name: str, *, with_versions: bool = True
) -> Member:
    """Enter the member's player permanently. `with_versions` also enters its active version."""
    with locked(competition_id) as competition:
        member = get_member(competition, account)
        check_open(competition)
        player = find_players([name], field="player")[name]
        if player.owner_id != account.pk:
            raise NoConsent(f"{player} is not your player.")
        if not player.takes_uploads:
            raise TakesNoUploads(f"{player} was not created to take uploads. Make a new player.")
        if member.player:
            raise AlreadyEntered(f"You have entered {member.player}, and a member has one player.")
        lock_rows(Player.objects.filter(pk=player.pk))
        lock_rows(Account.objects.filter(pk=account.pk))
        player.refresh_from_db()
        member.player = player
        member.save()
        if with_versions:
            submissions.submit_present_versions(member, player)
        competition.ladder.log.create(actor=account, action=AuditAction.ENTER, player=player)
        request_advance(competition.pk)
        return get_member(competition, account)


def rename(by: Account, competition: Competition, username: str, real_name: str) -> Member:
    """Correct a real name, as that member or as the organiser."""
    if by.username.lower() != username.lower():
        check_own(by, competition)
    member = _named(competition, username)
    member.real_name = real_name
    member.save(update_fields=["real_name"])
    return member


def remove(by: Account, competition_id: UUID, username: str) -> None:
    """Take a member out, and its bots' results out of everybody's ratings."""
    with locked(competition_id) as competition:
        check_manager(by, competition)
        member = _named(competition, username)
        hold_uploads(competition.members.filter(pk=member.pk))
        if competition.final_id or competition.is_over:
            raise WrongStatus("It is too late for that. Disqualify its player in the final.")
        competition.ladder.log.create(
            actor=by, action=AuditAction.REMOVE, player=member.player, detail=str(member)
        )
        checking.stop_checks(member)
        member.delete()
        request_advance(competition.pk)


def _named(competition: Competition, username: str) -> Member:
    named = competition.members.with_versions().filter(account__username__iexact=username)
    if member := username.isprintable() and named.first():
        return member
    raise NotFound(f"There is no member named {username!r}.")
