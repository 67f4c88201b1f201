"""Which moves are legal, in the order that they are listed."""

from itertools import combinations

from games.rules.idiot.cards import BY_WORTH, by_worth, fitting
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
    for card in fitting(state.pile):
        if card in held:
            moves += _PLAYS[card][source.count(card)]
    if state.stock:
        moves.append("chance")
    if state.pile:
        moves.append("pickup")
    return moves


def _face_up_choices(visible: list[str]) -> list[str]:
    # Combinations keep the order of their input, so the best choices come first.
    choices = dict.fromkeys(combinations(reversed(by_worth(visible)), 3))
    return [f"faceup {third} {second} {best}" for best, second, third in choices]
