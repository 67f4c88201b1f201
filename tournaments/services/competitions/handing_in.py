"""Handing in a version: for one competition, or for the player and all of its competitions."""

from uuid import UUID

from django.core.files import File
from django.db import transaction

from games.services import uploads
from players.common.refusals import Forbidden, Invalid
from players.common.statements import lock_rows
from players.models import Account, Player, Version
from players.services import versions
from players.services.players import create_player
from tournaments.models import AuditAction, Competition, Team
from tournaments.services.competitions import baselines, checking, members, organising, submissions
from tournaments.services.competitions.access import (
    check_open,
    check_staff,
    get_competition,
    get_member,
    locked,
)


def hand_in(
    by: Account,
    player: str,
    file: "File[bytes]",
    note: str = "",
    game: str = "",
    competition: UUID | None = None,
) -> Version:
    """Store a version of the named player, and have it checked.

    The player is created and entered if need be. A refusal leaves nothing behind.
    """
    if competition is None:
        competition = _shared_through(by, player)
    validated = uploads.validate(by, file)
    if competition is None:
        with transaction.atomic():
            version = uploads.store(by, _locked(by, player), validated, note=note, game=game)
            submissions.submit_everywhere(version, version.created_at)
            checking.request_check(version)
        return version
    with locked(competition) as found:
        team, its_game = get_member(found, by).team, found.ladder.game
        check_open(found, team)
        if game not in ("", its_game):
            raise Invalid({"game": [f"{found} is played in {its_game}, not {game}."]})
        if team.player and team.player.name == player:
            lock_rows(Player.objects.filter(pk=team.player.pk))
        else:
            own = _locked(by, player)
            team = members.enter(by, competition, own.name, with_versions=False).team
        return submissions.add_upload(team, by, validated, note=note)


def hand_in_baseline(
    by: Account, competition_id: UUID, player: str, file: "File[bytes]", note: str = ""
) -> Version:
    """Store a version of a reference bot, and make its player a baseline.

    Both are the organiser's, so that an assistant who leaves has no say in them.
    """
    check_staff(by, get_competition(competition_id))
    validated = uploads.validate(by, file)
    with locked(competition_id) as competition:
        check_open(competition)
        ladder, names = competition.ladder, [each.name for each in baselines.of(competition)]
        reference = _locked(ladder.organiser, player)
        if by != ladder.organiser and _is_used_beyond(by, reference):
            raise Forbidden(f"Only {ladder.organiser} can change {player}. Choose another name.")
        only_here = {"game": ladder.game, "competition_id": competition_id}
        version = uploads.store(ladder.organiser, reference, validated, note=note, **only_here)
        checking.request_check(version)
        organising.edit(by, competition_id, baselines=[*names, player])
        ladder.log.create(actor=by, action=AuditAction.UPLOAD, player=reference)
    return version


def use_version(by: Account, competition_id: UUID, number: int) -> None:
    """Go back to a version that is entered in this competition. No other competition changes."""
    with locked(competition_id) as competition:
        team = get_member(competition, by).team
        check_open(competition, team)
        if not (team.player and team.submissions.filter(version__number=number).exists()):
            raise Invalid({"version": [f"You have not handed in a version {number} here."]})
        versions.activate(team.player, number, competition_id)


def check_may_upload(by: Account, player: Player) -> None:
    """Refuse all but the player's owner and the owner's teammates."""
    if not player.teams.filter(members__account=by).exists():
        uploads.check_may_upload(by, player)


def _is_used_beyond(assistant: Account, player: Player) -> bool:
    """Whether the player has versions or open competitions that the assistant has no part in."""
    own = Competition.objects.run_by(assistant).values("pk")
    elsewhere = player.baseline_in.filter(ended_at=None).exclude(pk__in=own)
    return elsewhere.exists() or player.versions.exclude(competition_id__in=own).exists()


def _shared_through(by: Account, player: str) -> UUID | None:
    """If the player is a teammate's, their competition. The upload is then for that one only."""
    shared = Team.objects.filter(members__account=by, player__name=player).exclude(player__owner=by)
    teams = [team for team in shared if team.is_open] or shared[:1]
    if len(teams) > 1:
        raise Invalid({"competition": [f"Your team has entered {player} in several. Name one."]})
    return teams[0].competition_id if teams else None


def _locked(by: Account, name: str) -> Player:
    """The account's player of this name, which is created if there is none."""
    own = by.players.filter(name=name)
    player = own.get() if lock_rows(own) else create_player(by, name, uploads=True)[0]
    uploads.check_may_upload(by, player)
    return player
