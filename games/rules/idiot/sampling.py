"""Sampling the hidden cards, from a view alone."""

from itertools import chain
from random import Random

from games.engine.game import View
from games.rules.idiot.cards import DECK, NO_HOUSE_RULES, WORTH
from games.rules.idiot.rules import lead_floors
from games.rules.idiot.state import IdiotState


def imagine(view: View, rng: Random) -> IdiotState:
    if len({len(view[name]) for name in ("known", "face_up", "face_down", "floors")}) > 1:
        raise ValueError("The lists do not all have an item for each seat.")
    hands = [list(cards) for cards in view["known"]]
    hands[view["seat"]] = list(view["hand"])
    unseen = list(DECK)
    for card in chain(view["pile"], view["burned"], *view["face_up"], *hands):
        unseen.remove(card)

    # The most constrained slots are filled first, so that a suitable card remains for each.
    for least, seat in sorted(_floors(view), reverse=True):
        card = rng.choice([card for card in unseen if WORTH[card] >= least])
        unseen.remove(card)
        hands[seat].append(card)
    rng.shuffle(unseen)
    for hand, size in zip(hands, view["hand_sizes"], strict=True):
        hand += [unseen.pop() for _card in range(size - len(hand))]
    face_down = [[unseen.pop() for _card in range(count)] for count in view["face_down"]]

    return IdiotState(
        options=NO_HOUSE_RULES | view["options"],  # Views from older servers lack these.
        moves_left=view["moves_left"],
        hands=hands,
        face_up=[list(cards) for cards in view["face_up"]],
        face_down=face_down,
        known=[list(cards) for cards in view["known"]],
        floors=[list(cards) for cards in view["floors"]],
        stock=unseen,
        phase=view["phase"],
        to_move=view["to_move"],
        pile=list(view["pile"]),
        burned=list(view["burned"]),
        out=list(view["out"]),
    )


def _floors(view: View) -> list[tuple[int, int]]:
    """The `(least worth, seat)` of each card in another hand that the lead constrains."""
    me, floors = view["seat"], view["floors"]
    if view["phase"] == "lead":  # the leader knows its card before the other seats do
        floors = lead_floors(me, view["hand"][0], view["known"])
    return [
        (WORTH[card], seat) for seat, cards in enumerate(floors) if seat != me for card in cards
    ]
