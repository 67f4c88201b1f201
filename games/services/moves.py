"""What a remote seat does: move and resign."""

from contextlib import suppress
from datetime import datetime
from itertools import islice
from uuid import UUID

from games.engine.errors import BadMove, MalformedMove
from games.models import Match, MatchStatus
from games.refusals import (
    MatchNotRunning,
    MoveForced,
    MoveNotLegal,
    NotSeated,
    NotYourTurn,
    StaleTurn,
)
from games.services import store
from players.services.caller import Caller


def seats_of(caller: Caller, match: Match) -> list[int]:
    return [seat for seat, player in enumerate(match.players) if caller.plays_as(player)]


def seat_for(caller: Caller, match: Match, wanted: int | None = None) -> int | None:
    """The caller's `wanted` seat, else its seat to move, else its first. None for a spectator."""
    own = seats_of(caller, match)
    if wanted is None:
        return match.to_move if match.to_move in own else next(iter(own), None)
    if wanted not in own:
        raise NotSeated(f"Seat {wanted} of this match is not yours.")
    return wanted


def submit(
    caller: Caller, match_id: UUID, turn: int, move: str, now: datetime
) -> tuple[Match, int]:
    """Make a move, exactly once however often it is sent. Returns the seat that made it too."""
    with store.locked(match_id) as match:
        own = seats_of(caller, match)
        if not own:
            raise NotSeated("You hold no seat in this match.")
        if turn < match.turn and (seat := _repeating_seat(match, own, turn, move)) is not None:
            return match, seat
        if turn != match.turn:
            raise StaleTurn(f"The match is at turn {match.turn}, not {turn}.")
        _check_running(match)
        seat = match.to_move
        if seat is None or seat not in own:
            raise NotYourTurn(f"Seat {seat} is to move.")
        referee = match.referee()
        try:
            referee.play(move)
        except BadMove as error:
            raise MoveNotLegal(str(error), legal_moves=referee.legal_moves()) from None
        store.store_position(match, referee, now)
    return match, seat


def resign(caller: Caller, match_id: UUID, wanted: int | None, now: datetime) -> tuple[Match, int]:
    """Give up a seat. A repeat changes nothing."""
    with store.locked(match_id) as match:
        referee = match.referee()
        seat = seat_for(caller, match, wanted)
        if seat is None:
            raise NotSeated("You hold no seat in this match.")
        given_up = [own for own in seats_of(caller, match) if referee.has_forfeited(own)]
        if wanted is None and given_up:
            seat = given_up[0]  # a retry must not give up a second seat
        if not referee.has_forfeited(seat):
            _check_running(match)
            referee.forfeit(seat)
            store.store_position(match, referee, now)
    return match, seat


def _repeating_seat(match: Match, own: list[int], turn: int, move: str) -> int | None:
    """The caller's seat that made this very move at this past turn, if one did."""
    history = match.history()
    made = next(islice(history.events(), turn, None))
    seat: int = made["seat"]
    if seat not in own:
        return None
    if made["forced"]:
        raise MoveForced(f"The server played {made['move']!r} for you at turn {turn}.")
    with suppress(MalformedMove):
        if history.game.notation.normalise(move) == made["move"]:
            return seat
    return None


def _check_running(match: Match) -> None:
    if match.status != MatchStatus.RUNNING:
        raise MatchNotRunning(f"The match is {match.status}.")
