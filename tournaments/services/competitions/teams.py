"""Joining and leaving a team, and what then happens to the bots."""

from uuid import UUID

from games.services import uploads
from players.common.refusals import Invalid, LimitReached
from players.models import Account
from players.services.players import create_player, free_name
from tournaments.models import AuditAction, Competition, Member, Team
from tournaments.models.competition import new_join_code
from tournaments.refusals import AlreadyMember, TeamFull
from tournaments.services.competitions import checking, submissions
from tournaments.services.competitions.access import check_open, get_member, hold_uploads, locked
from tournaments.services.queueing import request_advance


def _team_to_join(competition: Competition, member: Member, team_code: str) -> Team:
    """The team with this code, or a refusal that says why the member cannot join it."""
    check_open(competition)
    if competition.team_size == 1:
        raise TeamFull("This competition has no teams.")
    if not (team := competition.teams.filter(code=team_code.lower()).first()):
        raise Invalid({"team_code": ["No team in this competition has that code."]})
    if team == member.team:
        raise AlreadyMember("That is your own team's code. Give it to your teammate.")
    if member.team.size > 1:
        raise AlreadyMember("You are in a team already. Leave that team first.")
    if team.size >= competition.team_size:
        raise TeamFull(f"That team is full, with {competition.team_size} members.")
    return team


def join(account: Account, competition_id: UUID, team_code: str) -> Member:
    """A team that has no bot takes over the newcomer's. Otherwise the newcomer's bot leaves."""
    with locked(competition_id) as competition:
        member = get_member(competition, account)
        team, alone = _team_to_join(competition, member, team_code), member.team
        hold_uploads(competition.teams.filter(pk__in=[team.pk, alone.pk]))
        if alone.player and not team.submissions.exists():
            alone.submissions.update(team=team)
            team.player = alone.player
            team.save()
        move(competition, member, to=team)
        competition.ladder.log.create(
            actor=account, action=AuditAction.JOIN_TEAM, member=account, player=team.player
        )
        return get_member(competition, account)


def leave(account: Account, competition_id: UUID) -> Member:
    """The team keeps its code, and whoever leaves starts again with no bot."""
    with locked(competition_id) as competition:
        member = get_member(competition, account)
        check_open(competition)
        if member.team.size > 1:
            competition.ladder.log.create(
                actor=account,
                action=AuditAction.LEAVE_TEAM,
                member=account,
                player=member.team.player,
            )
            move(competition, member, to=competition.teams.create())
        return get_member(competition, account)


def move(competition: Competition, member: Member, to: Team | None) -> None:
    """Move a member to another team of a locked competition or, for None, out of it."""
    team = member.team
    hold_uploads(competition.teams.filter(pk=team.pk))
    if to:
        member.team = to
        member.save()
    else:
        member.delete()
    if not (heir := team.members.order_by("account__is_erased", "pk").first()):
        checking.stop_checks(team)
        team.delete()
    else:
        team.code = new_join_code()
        if team.player and team.player.owner_id == member.account_id:
            try:
                _replace_player(team, heir.account)
            except LimitReached as limit:
                raise LimitReached(f"The team cannot get a copy of its bot. {limit}") from None
        team.save()
    request_advance(competition.pk)


def _replace_player(team: Team, owner: Account) -> None:
    """Give a team a copy of its bot, as the owner who has left must not read later versions."""
    kept = team.submissions.current()
    checking.stop_checks(team)
    team.submissions.all().delete()
    team.player = create_player(owner, free_name(owner), uploads=True)[0] if kept else None
    for old in kept:
        file = uploads.as_upload(old.version)
        submissions.add_upload(team, old.version.author, file, old.version.note, at=old.at)
