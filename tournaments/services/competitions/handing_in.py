"""Handing in a version: for one competition, or for the player and all of its competitions."""

from uuid import UUID

from django.core.files import File
from django.db import transaction

from games.services import uploads
from players.common.refusals import Invalid
from players.common.statements import lock_rows
from players.models import Account, Player, Version
from players.services import versions
from players.services.players import create_player
from tournaments.services.competitions import checking, members, submissions
from tournaments.services.competitions.access import check_open, get_member, locked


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
    if existing := by.players.filter(name=player).first():
        uploads.check_may_upload(by, existing)
    validated = uploads.validate(by, file)
    if competition is None:
        with transaction.atomic():
            version = uploads.store(by, _locked(by, player), validated, note=note, game=game)
            submissions.submit_everywhere(version, version.created_at)
            checking.request_check(version)
        return version
    with locked(competition) as found:
        member, its_game = get_member(found, by), found.ladder.game
        check_open(found)
        if game not in ("", its_game):
            raise Invalid({"game": [f"{found} is played in {its_game}, not {game}."]})
        own = _locked(by, player)
        if member.player != own:
            member = members.enter(by, competition, player, with_versions=False)
        version = uploads.store(
            by, own, validated, note=note, game=its_game, competition_id=competition
        )
        submissions.submit(member, version, version.created_at)
        checking.request_check(version)
    return version


def use_version(by: Account, competition_id: UUID, number: int) -> None:
    """Go back to a version that is entered in this competition. No other competition changes."""
    with locked(competition_id) as competition:
        member = get_member(competition, by)
        check_open(competition)
        if not (member.player and member.submissions.filter(version__number=number).exists()):
            raise Invalid({"version": [f"You have not handed in a version {number} here."]})
        versions.activate(member.player, number, competition_id)


def _locked(by: Account, name: str) -> Player:
    """The account's player of this name, which is created if there is none."""
    own = by.players.filter(name=name)
    return own.get() if lock_rows(own) else create_player(by, name, uploads=True)[0]
