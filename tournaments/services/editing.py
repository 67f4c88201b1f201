"""Changing a tournament that has not started."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from games.engine.shuffle import new_seed
from players.common.refusals import Invalid
from players.models import Account, Player
from tournaments.formats import FORMATS
from tournaments.models import AuditAction, Tournament, TournamentStatus
from tournaments.services import changes, entries
from tournaments.services.access import check_manager, check_status, get_tournament, locked
from tournaments.services.organising import check_settings, set_up_game


def edit(
    by: Account,
    tournament_id: UUID,
    *,
    entrants: Sequence[str] | None = None,
    challenger: str | None = None,
    **fields: Any,
) -> Tournament:
    """`entrants` replaces them all, and `challenger` moves one first. An empty `seed` is secret."""
    check_manager(by, get_tournament(tournament_id))
    named = None if entrants is None else entries.playable(entrants)
    with locked(tournament_id) as tournament:
        check_status(tournament, TournamentStatus.OPEN)
        tournament.options = tournament.complete_options
        before = changes.assign(tournament, _completed(tournament, fields))
        set_up_game(tournament)
        check_settings(tournament)
        players = _led_by(challenger, tournament.players if named is None else named)
        entries.replace(by, tournament, players)
        said = [changes.in_words(tournament, changes.since(tournament, before))]
        if players != tournament.players:
            said.append(changes.sentence("Entrants", tournament.players, players))
        if detail := " ".join(said).strip():
            tournament.log.create(actor=by, action=AuditAction.EDIT, detail=detail)
    return get_tournament(tournament_id)


def _completed(tournament: Tournament, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields, with those that follow from them."""
    format = FORMATS[fields.get("format", tournament.format)]
    if not format.has_rounds:
        fields.setdefault("rounds", None)
    if "rotations" in fields:
        fields["rotations"] = fields["rotations"] or format.default_rotations
    if "seed" in fields:
        secret = new_seed() if tournament.chosen_seed else tournament.seed
        fields |= {"chosen_seed": bool(fields["seed"]), "seed": fields["seed"] or secret}
    return fields


def _led_by(challenger: str | None, players: list[Player]) -> list[Player]:
    if challenger and all(player.name != challenger for player in players):
        raise Invalid({"challenger": [f"{challenger} is not an entrant."]})
    return sorted(players, key=lambda player: player.name != challenger)
