"""A heuristic strategy for both editions. The weights were tuned against `greedy`."""

from typing import NamedTuple

from games.engine.game import View
from games.rules.lama.cards import POINTS, RING, VALUE, penalty


class Weights(NamedTuple):
    """Each feature's weight in favour of quitting rather than drawing, in points."""

    bias: float
    cards: float
    values: float
    two_ahead: float
    three_ahead: float
    threat: float
    rival_points: float
    black_token: float
    lead: float
    bust: float
    victory: float


HEAD_TO_HEAD = Weights(
    bias=4.8,
    cards=4,
    values=-6,
    two_ahead=-6.5,
    three_ahead=-4,
    threat=13,
    rival_points=0,
    black_token=-1,
    lead=0.3,
    bust=-22,
    victory=16,
)
FULL_TABLE = Weights(
    bias=12.2,
    cards=3.4,
    values=-4,
    two_ahead=-6.5,
    three_ahead=-6,
    threat=10,
    rival_points=-0.7,
    black_token=-3.5,
    lead=0,
    bust=-6,
    victory=0,
)

# The approximate points in an unseen hand of each size. A card has a given value one time in seven.
_LIKELY_POINTS = [sum(POINTS.values()) * (1 - (6 / 7) ** size) for size in range(56)]

# _AHEAD["5"][2] is "llama".
_AHEAD = {card: (RING * 2)[RING.index(value) :] for card, value in VALUE.items()}


def choose(view: View, legal_moves: list[str]) -> str:
    if legal_moves[0] == "draw":
        return "quit" if _should_quit(view) else "draw"
    # The first play repeats the top value. That keeps the next value playable for a later turn,
    # offers the others nothing new, and leaves the pink llama, which always fits, until last.
    plus = f"{legal_moves[0]}+"
    if plus in legal_moves:
        return plus  # the plain card of the same value can be played straight after
    return legal_moves[0]


def _should_quit(view: View) -> bool:
    """Whether the weighted sum of the features exceeds the points in the hand."""
    seat, hand, scores = view["seat"], view["hand"], view["scores"]
    weights = HEAD_TO_HEAD if len(scores) == 2 else FULL_TABLE
    target = view["options"]["target_score"]
    values, ahead = {VALUE[card] for card in hand}, _AHEAD[view["discards"][-1]]
    points = penalty(hand)

    rival_points, rival_totals, live_hands = [], [], []
    for rival, size in enumerate(view["hand_sizes"]):
        if rival != seat:
            rival_points.append(_LIKELY_POINTS[size])
            rival_totals.append(_LIKELY_POINTS[size] + scores[rival])
            if not view["quit"][rival]:
                live_hands.append(size)
    total = scores[seat] + points
    lead = sum(rival_totals) / len(rival_totals) - total

    case: float = (
        weights.bias
        # Duplicates add no points, but each takes a turn to play.
        + weights.cards * len(hand)
        + weights.values * len(values)
        # The top discard's value rises, so these will soon be playable.
        + weights.two_ahead * (ahead[2] in values)
        + weights.three_ahead * (ahead[3] in values)
        # A card drawn near the end of the round stays in the hand.
        + weights.threat / min(live_hands)
        + weights.rival_points * sum(rival_points) / len(rival_points)
        # Going out is worth far more with ten points to give back.
        + weights.black_token * (scores[seat] >= 10)
        + weights.lead * lead
        # Avoid quitting if that loses the match, and prefer it if it wins.
        + weights.bust * (total >= target)
        + weights.victory * (lead > 0 and max(rival_totals) >= target)
    )
    return case > points
