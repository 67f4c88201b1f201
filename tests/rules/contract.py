"""What the contract suite needs: matches of every kind, and where each game keeps its cards."""

import json
from dataclasses import replace
from itertools import product
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from games.engine.options import ChoiceOption, FlagOption, NumberOption
from games.engine.referee import Referee
from games.engine.snapshot import snapshot
from games.rules import GAMES
from tests.toy_game import TOY

ALL_GAMES = [*GAMES.values(), TOY]


class Zones(NamedTuple):
    """The state fields that hold cards, besides `hands`."""

    public: tuple[str, ...]
    secret: tuple[str, ...]


# Stated here, not asked of the game, so that a game cannot vouch for its own secrecy.
ZONES = {
    "lama": Zones(public=("discards",), secret=("stock",)),
    "idiot": Zones(public=("pile", "burned", "face_up"), secret=("stock", "face_down")),
    "toy": Zones(public=("pile",), secret=("stock",)),
}


def piles(state, names):
    """The lists of cards in these fields, each of which is one list or one for each seat."""
    for name in names:
        value = getattr(state, name)
        yield from value if value and isinstance(value[0], list) else [value]


HOUSE_RULES = {
    "idiot": {"low_card": "7", "skip_card": "8", "clear_card": "3", "plain_finish": True}
}
"""Options with too many combinations to try here. The game's own tests cover them all."""


def variants(game):
    """Every combination of the game's other flags and choices, and last its house rules."""
    house_rules = HOUSE_RULES.get(game.name, {})
    values = {
        option.name: (False, True) if isinstance(option, FlagOption) else option.choices
        for option in game.options
        if isinstance(option, FlagOption | ChoiceOption) and option.name not in house_rules
    }
    usual = [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]
    return [*usual, house_rules] if house_rules else usual


def playthrough(match, rng):
    """Yield the effects of each move. Most are the first legal one, so that endgames are met."""
    while match.to_move is not None:
        legal = match.legal_moves()
        yield match.play(legal[0] if rng.random() < 0.8 else rng.choice(legal))


def positions(match, rng):
    """Yield the match at the start and after each move."""
    yield match
    for _effects in playthrough(match, rng):
        yield match


def rearranged(match, seat, rng):
    """The match with another seed, and the cards that `seat` cannot see in other places."""
    state = match.game.state_type(**json.loads(snapshot(match))["state"])
    unseen = [hand for owner, hand in enumerate(state.hands) if owner != seat]
    unseen += piles(state, ZONES[match.game.name].secret)
    cards = [card for pile in unseen for card in pile]
    rng.shuffle(cards)
    for pile in unseen:
        pile[:] = [cards.pop() for _ in pile]
    if hasattr(state, "seed"):
        state.seed = "another seed"
    return replace(match, state=state, seed="another seed")


every_table = pytest.mark.parametrize(
    ("game", "seats", "variant"),
    [
        pytest.param(game, seats, variant, id="-".join(map(str, label)))
        for game in ALL_GAMES
        for seats in game.seats
        for variant in variants(game)
        for label in [(game.name, seats, *variant.values())]
    ],
)


def for_every_match(check):
    """Run `check(match, rng)` on new matches of each game, seat count and variant."""

    @every_table
    @settings(
        max_examples=3,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(data=st.data())
    def test(game, seats, variant, data):
        numbers = {
            option.name: data.draw(st.integers(option.least, option.default), option.name)
            for option in game.options
            if isinstance(option, NumberOption)
        }
        seed = str(data.draw(st.integers(), "seed"))
        check(Referee.start(game, seats, variant | numbers, seed), Random(seed))

    return test
