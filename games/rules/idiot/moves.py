"""Which moves are legal, in the order that they are listed."""

from itertools import combinations

from games.rules.idiot.cards import BY_WORTH, NOT_PLAIN, by_worth, fitting
from games.rules.idiot.state import IdiotState

# _PLAYS["5"][2] is ["play 5 5", "play 5"]: the ways to play from two 5s.
_PLAYS = {
    card: [["play" + f" {card}" * size for size in range(held, 0, -1)] for held in range(5)]
    for card in BY_WORTH
}


def legal_moves(state: IdiotState) -> list[str]:
    seat = state.to_move
    assert seat is not None
    hand = state.hands[seat]
    if state.phase == "swap":
        return _face_up_choices(hand + state.face_up[seat])
    if state.phase == "lead":
        least = by_worth(hand)[0]
        return list(_PLAYS[least][hand.count(least)])

    source = hand or state.face_up[seat]
    moves = [] if source else ["blind"]
    held = set(source)
    for card in fitting(state.pile, state.options):
        if card in held:
            moves += _PLAYS[card][source.count(card)]
    if state.stock:
        moves.append("chance")
    elif state.options["plain_finish"] and moves and _goes_out_wrongly(state, seat, moves[0]):
        del moves[0]
    if state.pile or not moves:  # Picking up an empty pile is how a seat passes.
        moves.append("pickup")
    return moves


def _goes_out_wrongly(state: IdiotState, seat: int, move: str) -> bool:
    """Whether the move plays all of the seat's cards, and they are 2s, 10s or aces."""
    _verb, *cards = move.split()
    return len(cards) == state.cards_left(seat) and cards[0] in NOT_PLAIN


def _face_up_choices(visible: list[str]) -> list[str]:
    # Combinations keep the order of their input, so the best choices come first.
    choices = dict.fromkeys(combinations(reversed(by_worth(visible)), 3))
    return [f"faceup {third} {second} {best}" for best, second, third in choices]
