"""What a remote seat does: move and resign."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction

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
from games.services import checkpoints, loading, store
from players.common.locks import LockIsTaken, transaction_with_lock_timeout
from players.common.refusals import Refusal
from players.services.caller import Caller

logger = logging.getLogger(__name__)


class SentMove(NamedTuple):
    match: UUID
    turn: int
    move: str


class MadeMove(NamedTuple):
    """A move that was accepted, now or when it was first sent."""

    match: Match
    seat: int


class CallerMoves(NamedTuple):
    """The moves of one request."""

    caller: Caller
    moves: Sequence[SentMove]


Outcomes = list[MadeMove | Refusal]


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


def submit_together(requests: Sequence[CallerMoves]) -> Sequence[Outcomes | None]:
    """Make several callers' moves in one commit, which costs little more than one caller's.

    If a lock is not available at once, or something fails, no move is made and each request gets
    None. Then call `submit` for each, so that a failure affects only the request that caused it.
    """
    try:
        with transaction_with_lock_timeout():
            return _make_all(requests)
    except LockIsTaken:
        pass
    except (InterfaceError, OperationalError):
        raise  # A database outage affects every request, so do not retry them separately.
    except Exception as error:
        logger.warning("Moves are made apart, as their shared commit failed: %r", error)
    return [None] * len(requests)


@transaction.atomic
def submit(request: CallerMoves) -> Outcomes:
    """Make the moves in order. A repeat has no effect, and a refused move stops no other."""
    return _make_all([request])[0]


def resign(caller: Caller, match_id: UUID, wanted: int | None) -> tuple[Match, int]:
    """Forfeit a seat. Repeating the request changes nothing."""
    with loading.locked(match_id) as match:
        referee = match.referee
        seat = seat_for(caller, match, wanted)
        if seat is None:
            raise NotSeated("You hold no seat in this match.")
        given_up = [own for own in seats_of(caller, match) if referee.has_forfeited(own)]
        if wanted is None and given_up:
            seat = given_up[0]  # a retry must not forfeit a second seat
        if not referee.has_forfeited(seat):
            _check_running(match)
            referee.forfeit(seat)
            store.save_positions([match])
    return match, seat


def _make_all(requests: Sequence[CallerMoves]) -> list[Outcomes]:
    wanted = {sent.match for each in requests for sent in each.moves}
    matches = {match.pk: match for match in loading.lock_many(wanted)}
    moved: dict[UUID, Match] = {}

    def attempt(caller: Caller, sent: SentMove) -> MadeMove | Refusal:
        if (match := matches.get(sent.match)) is None:
            return loading.no_such_match(sent.match)
        try:
            seat = _make(caller, match, sent.turn, sent.move)
        except Refusal as refusal:
            return refusal
        if match.referee.turn != match.turn:
            moved[match.pk] = match
        return MadeMove(match, seat)

    outcomes = [[attempt(caller, sent) for sent in moves] for caller, moves in requests]
    store.save_positions(list(moved.values()))
    return outcomes


def _make(caller: Caller, match: Match, turn: int, move: str) -> int:
    """Play the move on the match's referee, and return its seat. A refusal changes nothing."""
    own = seats_of(caller, match)
    if not own:
        raise NotSeated("You hold no seat in this match.")
    referee = match.referee
    if turn < referee.turn and (seat := _repeating_seat(match, own, turn, move)) is not None:
        return seat
    if turn != referee.turn:
        raise StaleTurn(f"The match is at turn {referee.turn}, not {turn}.")
    _check_running(match)
    seat = referee.to_move
    if seat is None or seat not in own:
        raise NotYourTurn(f"Seat {seat} is to move.")
    try:
        referee.play(move)
    except BadMove as error:
        raise MoveNotLegal(str(error), legal_moves=referee.legal_moves()) from None
    referee.play_forfeited_seats()  # so that the list's next move sees the resulting position
    return seat


def _repeating_seat(match: Match, own: list[int], turn: int, move: str) -> int | None:
    """The caller's seat that made this very move at this past turn, if one did."""
    made = next(checkpoints.events_from(match, turn))
    seat: int = made["seat"]
    if seat not in own:
        return None
    if made["forced"]:
        raise MoveForced(f"The server played {made['move']!r} for you at turn {turn}.")
    with suppress(MalformedMove):
        if match.referee.game.normalise(move) == made["move"]:
            return seat
    return None


def _check_running(match: Match) -> None:
    if match.status != MatchStatus.RUNNING:
        raise MatchNotRunning(f"The match is {match.status}.")
    if match.referee.to_move is None:  # an earlier move of the same list has ended it
        raise MatchNotRunning(f"The match is {MatchStatus.FINISHED}.")
