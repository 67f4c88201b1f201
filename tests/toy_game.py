"""A third game, registered only by tests, to show that nothing shared depends on the real two.

Seats take turns to play a card. One that beats the card before it scores a point.
"""

from dataclasses import dataclass, field
from typing import TypedDict

from games.engine.game import Game
from games.engine.notation import Notation
from games.engine.options import NumberOption
from games.engine.ranking import places
from games.engine.shuffle import shuffled

DECK = tuple("abcdefghijklmnopqrstuvwxyz")


@dataclass(kw_only=True)
class ToyState:
    hands: list[list[str]]
    stock: list[str]
    scores: list[int]
    pile: list[str] = field(default_factory=list)
    to_move: int | None = 0


class ToyView(TypedDict):
    hand: list[str] | None
    pile: list[str]
    scores: list[int]


class ToyEffects(TypedDict, total=False):
    beat: str


def start(seats, options, seed):
    deck, size = shuffled(DECK, seed, 0), options["hand_size"]
    hands = [deck[seat * size : (seat + 1) * size] for seat in range(seats)]
    return ToyState(hands=hands, stock=deck[seats * size :], scores=[0] * seats)


def legal_moves(state):
    return [f"play {card}" for card in sorted(state.hands[state.to_move])]


def apply(state, move):
    seat, card = state.to_move, move.removeprefix("play ")
    effects = {}
    if state.pile and card > state.pile[-1]:
        state.scores[seat] += 1
        effects["beat"] = state.pile[-1]
    state.hands[seat].remove(card)
    state.pile.append(card)
    state.to_move = (seat + 1) % len(state.hands) if any(state.hands) else None
    return effects


def view(state, seat):
    hand = None if seat is None else sorted(state.hands[seat])
    return {"hand": hand, "pile": list(state.pile), "scores": list(state.scores)}


def result(state):
    ranking = places([-score for score in state.scores])
    return {"places": ranking, "scores": list(state.scores), "reason": "completed"}


TOY = Game(
    name="toy",
    title="Toy",
    seats=range(2, 5),
    options=(
        NumberOption("hand_size", "How many cards a seat is dealt.", default=5, least=1, most=6),
    ),
    notation=Notation(verbs=("play",), cards=DECK),
    state_type=ToyState,
    view_type=ToyView,
    effects_type=ToyEffects,
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    view=view,
    result=result,
)
