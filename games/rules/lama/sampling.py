"""Sampling the hidden cards, from a view alone."""

from random import Random

from games.engine.game import View
from games.rules.lama.cards import DECKS
from games.rules.lama.state import LamaState


def imagine(view: View, rng: Random) -> LamaState:
    """Deal the unseen cards at random. Drawing or quitting is legal with any hand."""
    if not len(view["hand_sizes"]) == len(view["quit"]) == len(view["scores"]):
        raise ValueError("The lists do not all have an item for each seat.")
    unseen = list(DECKS[view["options"]["edition"]])
    for card in view["hand"] + view["discards"]:
        unseen.remove(card)
    rng.shuffle(unseen)
    hands = [
        list(view["hand"]) if seat == view["seat"] else [unseen.pop() for _card in range(size)]
        for seat, size in enumerate(view["hand_sizes"])
    ]
    return LamaState(
        options=view["options"],
        seed=rng.randbytes(8).hex(),  # the later rounds are hidden too
        scores=list(view["scores"]),
        round=view["round"],
        to_move=view["to_move"],
        last_played=view["last_played"],
        hands=hands,
        quit=list(view["quit"]),
        discards=list(view["discards"]),
        stock=unseen,
    )
