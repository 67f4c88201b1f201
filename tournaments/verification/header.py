"""An export's first line."""

from typing import Any
from uuid import UUID

from games.engine.game import AnyGame
from games.engine.shuffle import seed_hash
from games.rules import get_game
from tournaments.formats import ALL_FORMATS
from tournaments.formats.limits import MOST_ROUNDS, size_fault
from tournaments.formats.schedule import DRAW_RULES, Plan
from tournaments.standings.shapes import EXPORT_FORMAT
from tournaments.standings.state import TournamentState
from tournaments.verification.documents import NULL, VerificationError, compare, expect

HEADER = {
    "tournament": {
        "id": str,
        "name": str,
        "status": str,
        "game": str,
        "options": dict,
        "format": str,
        "seats": int,
        "rotations": int,
        "rounds": (int, NULL),
        "deals": str,
        "entrants": [str],
        "progress": dict,
        "seed": (str, NULL),
        "started_at": (str, NULL),
    },
    "standings": [dict],
    "actions": [{"action": str, "player": str, "legs_closed": int}],
}


def is_header(content: object) -> bool:
    return isinstance(content, dict) and "tournament" in content


def state_of(header: dict[str, Any]) -> TournamentState:
    """The tournament that the header describes, before its first draw."""
    compare(header, {"format": EXPORT_FORMAT}, "this version reads")
    expect(header, HEADER)
    tournament = header["tournament"]
    _check_choice(tournament, "status", ["open", "running", "paused", "finished", "cancelled"])
    if tournament["status"] not in ("finished", "cancelled") or tournament["seed"] is None:
        raise VerificationError(
            "The tournament's seed is still sealed. Export it again when it is over."
        )
    compare(tournament, {"seed_hash": seed_hash(tournament["seed"])}, "the seed's hash is")
    _check_choice(tournament, "format", list(ALL_FORMATS))
    _check_choice(tournament, "deals", ["fresh", "duplicate"])
    try:
        UUID(tournament["id"])
    except ValueError:
        raise VerificationError("`tournament.id` is not a UUID.") from None
    names = tournament["entrants"]
    if len(set(names)) < len(names):
        raise VerificationError("An entrant is listed twice.")
    for action in header["actions"]:
        _check_choice(action, "action", ["withdraw", "disqualify"])
        _check_choice(action, "player", names)
    expect(versions := tournament.get("versions", {}), dict, "tournament.versions")
    state = TournamentState(tournament["format"], _plan_of(tournament), names, {}, versions)
    has_begun = tournament["started_at"] or tournament["status"] == "finished"
    if has_begun and len(names) < state.format.fewest_entrants():
        raise VerificationError("There are too few entrants for it to have started.")
    if has_begun:
        state.format.start(_draw_rules_of(header))
    return state


def _draw_rules_of(header: dict[str, Any]) -> int:
    version = header.get("draw_rules", 1)  # an export from 0.1.0 does not say
    if type(version) is not int or not 1 <= version <= DRAW_RULES:
        raise VerificationError(
            f"`draw_rules` is {version!r}, but this version knows only 1 to {DRAW_RULES}."
        )
    return version


def game_of(tournament: dict[str, Any]) -> AnyGame:
    expect(version := tournament.get("game_version", 1), int, "tournament.game_version")
    return get_game(tournament["game"], version)


def _plan_of(tournament: dict[str, Any]) -> Plan:
    game = game_of(tournament)
    game.check_seats(tournament["seats"])
    plan = Plan(
        entrants=len(tournament["entrants"]),
        seats=tournament["seats"],
        rotations=tournament["rotations"],
        rounds=tournament["rounds"],
        fewest_seats=game.seats[0],
        seed=tournament["seed"],
    )
    if plan.rotations < 1 or plan.rounds not in (None, *range(1, MOST_ROUNDS + 1)):
        raise VerificationError("No tournament has that many `rotations` or `rounds`.")
    if size_fault(tournament["format"], plan):
        raise VerificationError("No tournament is that large.")
    return plan


def _check_choice(fields: dict[str, Any], name: str, choices: list[str]) -> None:
    if fields[name] not in choices:
        raise VerificationError(f"`{name}` cannot be {fields[name]!r}.")
