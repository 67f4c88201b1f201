"""Joining a competition, entering a player in it, and what is known of a member."""

from typing import Any
from uuid import UUID

from games.refusals import TakesNoUploads
from players.common.refusals import Invalid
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
from tournaments.services import changes
from tournaments.services.competitions import extensions, submissions, teams
from tournaments.services.competitions.access import (
    check_manager,
    check_open,
    check_staff,
    get_member,
    locked,
    member_named,
)
from tournaments.services.queueing import request_advance

IDENTITY = ("real_name", "student_id")


def invited_to(join_code: str) -> Competition:
    if competition := Competition.objects.filter(join_code=join_code.lower()).first():
        return competition
    raise WrongJoinCode


def check_room(competition: Competition) -> None:
    check_open(competition)
    if competition.members.count() >= competition.max_members:
        raise CompetitionFull(f"The competition is full, with {competition.max_members:,} members.")


def sign_up(
    username: str, password: str, address: str, join_code: str, **identity: str
) -> tuple[IssuedKey, Competition]:
    """Create an account and join with it, both or neither, whether or not sign-up is open."""
    try:
        competition = invited_to(join_code)
    except WrongJoinCode:
        signup_rate(address).spend()
        raise
    joining_rate(address).spend()
    account = accounts.applicant(username, password)
    account.invited_by = competition.ladder.organiser
    with locked(competition.pk):
        key = accounts.store_account(account)
        join(account, competition.pk, join_code, **identity)
    return key, competition


def join(account: Account, competition_id: UUID, join_code: str, **identity: str) -> Member:
    """`identity` has the `real_name` and the `student_id`, if they were given."""
    with locked(competition_id) as competition:
        if invited_to(join_code) != competition:
            raise WrongJoinCode
        if competition.members.filter(account=account).exists():
            raise AlreadyMember
        check_room(competition)
        _check_identity(competition, dict.fromkeys(IDENTITY, "") | identity)
        competition.members.create(account=account, team=competition.teams.create(), **identity)
        competition.ladder.log.create(actor=account, action=AuditAction.JOIN, member=account)
        return get_member(competition, account)


def enter(
    account: Account, competition_id: UUID, name: str, *, with_versions: bool = True
) -> Member:
    """Enter the team's player permanently. `with_versions` also enters its active version."""
    with locked(competition_id) as competition:
        team = get_member(competition, account).team
        check_open(competition, team)
        player = find_players([name], field="player")[name]
        if player.owner_id != account.pk:
            raise NoConsent(f"{player} is not your player.")
        if not player.takes_uploads:
            raise TakesNoUploads(f"{player} was not created to take uploads. Make a new player.")
        if team.player:
            raise AlreadyEntered(f"Your bot here is {team.player}, and you cannot have another.")
        if competition.baselines.contains(player):
            raise AlreadyEntered(f"{player} is a baseline in this competition.")
        lock_rows(Player.objects.filter(pk=player.pk))
        lock_rows(Account.objects.filter(pk=account.pk))
        player.refresh_from_db()
        team.player = player
        team.save()
        if with_versions:
            submissions.submit_present_versions(team, player)
        competition.ladder.log.create(
            actor=account, action=AuditAction.ENTER, member=account, player=player
        )
        request_advance(competition.pk)
        return get_member(competition, account)


def edit(by: Account, competition_id: UUID, username: str, **fields: Any) -> Member:
    """Correct a member's name or id, or set `closes_at` for their team.

    Members can correct only their own name and id, and only up to the class's deadline.
    """
    with locked(competition_id) as competition:
        if by.username.lower() != username.lower() or "closes_at" in fields:
            check_staff(by, competition)
        member = member_named(competition, username)
        if "closes_at" in fields:
            extensions.grant(by, competition, member, fields.pop("closes_at"))
        if changed := changes.since(member, changes.assign(member, fields)):
            if not (competition.is_open or competition.is_run_by(by)):
                raise WrongStatus("After the deadline, only the organiser can change that.")
            _check_identity(competition, {name: fields[name] for name in changed})
            member.save()
            competition.ladder.log.create(
                actor=by,
                action=AuditAction.RENAME,
                member=member.account,
                private_detail=changes.in_words(member, changed),
            )
    return member


def remove(by: Account, competition_id: UUID, username: str) -> None:
    """Take a member out. If they have no teammate, their bot's results leave the ratings."""
    with locked(competition_id) as competition:
        check_manager(by, competition)
        member = member_named(competition, username)
        if competition.final_id or competition.is_over:
            raise WrongStatus("It is too late for that. Disqualify its player in the final.")
        competition.ladder.log.create(
            actor=by,
            action=AuditAction.REMOVE,
            member=member.account,
            player=member.team.player,
            detail=str(member),
        )
        teams.move(competition, member, to=None)


def _check_identity(competition: Competition, given: dict[str, str]) -> None:
    if competition.ask_student_id and (missing := [name for name in given if not given[name]]):
        raise Invalid({name: ["This competition asks for it."] for name in missing})
