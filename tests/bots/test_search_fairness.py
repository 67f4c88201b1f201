"""A bot's move does not change when the cards that it cannot see are rearranged."""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from games.bots.autoplay import autoplay
from games.bots.house.careful import careful_bot
from games.bots.house.search import SearchBot
from games.engine.referee import Referee
from games.rules import GAMES
from tests.rules.contract import positions


def rearranged(match, rng):
    """The match with the stock, the face-down cards and the others' unseen cards dealt again."""
    state = deepcopy(match.state)
    slots = [
        (pile, index)
        for pile in [state.stock, *getattr(state, "face_down", [])]
        for index in range(len(pile))
    ]
    for seat, hand in enumerate(state.hands):
        if seat != match.to_move:
            seen = state.known[seat] if hasattr(state, "known") else []
            hand[:] = [*seen, *(Counter(hand) - Counter(seen)).elements()]
            slots += [(hand, index) for index in range(len(seen), len(hand))]
    cards = [pile[index] for pile, index in slots]
    rng.shuffle(cards)
    for (pile, index), card in zip(slots, cards, strict=True):
        pile[index] = card
    if hasattr(state, "seed"):
        state.seed = "other rounds to come"
    return replace(match, state=state)


def next_move(match, bot):
    match = replace(match, state=deepcopy(match.state), moves=list(match.moves))
    assert autoplay(match, [bot] * match.seats, keep_going=lambda: False) == []
    return match.moves[-1]


@pytest.mark.parametrize(
    "bot", [careful_bot, SearchBot(simulations=200)], ids=["careful", "search"]
)
@pytest.mark.parametrize(
    ("game", "options"), [("lama", {}), ("lama", {"edition": "party"}), ("idiot", {})], ids=str
)
def test_hidden_cards_do_not_change_the_move(bot, game, options):
    rng = Random(0)
    for match in islice(positions(Referee.start(GAMES[game], 3, options, "fair"), rng), 0, 60, 5):
        other = rearranged(match, rng)

        assert other.state != match.state
        assert next_move(other, bot) == next_move(match, bot)
