"""The house bots, the observations and the review under Idiot's house rules."""

from random import Random

import pytest

from games.bots.autoplay import autoplay
from games.bots.house import BUILT_INS
from games.bots.house.search import SearchBot
from games.engine.referee import Referee
from games.engine.replay import History
from games.learning.review import review
from games.rules.idiot import IDIOT
from games.rules.idiot.cards import BY_WORTH, NO_HOUSE_RULES
from tests.rules.idiot.positions import dealt, position
from tests.rules.idiot.test_every_house_rule_combination import COMBINATIONS

RANKS = [(7, 8, 3), (7, 7, 3), (7, 8, 7), (4, 9, 9), (5, 5, 5)]
"""Each way in which the low, skip and clear cards can share ranks."""


def test_careful_plays_legally_under_every_combination():
    for number, house_rules in enumerate(COMBINATIONS):
        match = Referee.start(IDIOT, 2, house_rules | {"move_limit": 100}, str(number))
        while (seat := match.to_move) is not None:
            legal = match.legal_moves()
            move = IDIOT.strategy(match.view(seat), legal)
            assert move in legal, house_rules
            match.play(move)


@pytest.mark.parametrize(("low", "skip", "clear"), RANKS)
def test_the_house_bots_play_a_match_that_can_be_reviewed(low, skip, clear):
    ranks = {"low_card": low, "skip_card": skip, "clear_card": clear}
    match = dealt(3, **ranks, plain_finish=True, move_limit=150)
    bots = [SearchBot(10), BUILT_INS["learned"].build({}), BUILT_INS["careful"].build({})]

    autoplay(match, bots)

    assert (match.to_move, match.forced) == (None, [])
    assert all(len(seat["prospects"]) > 1 for seat in review(History.of(match))["seats"])


def observed_ranks(match, name):
    numbers, start = IDIOT.encoding.observe(match.view(0), ()), 0
    for field in IDIOT.encoding.fields:
        if field.name == name:
            return " ".join(card for at, card in enumerate(BY_WORTH, start) if numbers[at])
        start += field.size
    raise KeyError(name)


def test_an_observation_follows_the_low_card_and_the_clear_card():
    match = position("4 | / 4", pile="7 9", low_card=7, clear_card=9)

    assert observed_ranks(match, "fits") == "3 4 5 6 7 9 2 10"
    assert observed_ranks(match, "answers") == "3 4 7 9 2"


def test_a_view_from_a_server_without_the_house_rules_gives_the_same_moves():
    match, rng, search = dealt(2, move_limit=100), Random(0), SearchBot(5)
    while (seat := match.to_move) is not None:
        view, legal = match.view(seat), match.legal_moves()
        known = {name: view["options"][name] for name in view["options"].keys() - NO_HOUSE_RULES}
        old = view | {"options": known}
        assert search(old, legal, 0) == search(view, legal, 0)
        assert IDIOT.encoding.observe(old, ()) == IDIOT.encoding.observe(view, ())
        match.play(legal[0] if rng.random() < 0.9 else rng.choice(legal))
