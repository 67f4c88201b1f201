from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from games.bots.autoplay import autoplay
from games.bots.house import BUILT_INS
from games.bots.house.careful import careful_bot
from games.bots.house.search import LONGEST_PLAYOUT, MOVES_PER_SIMULATION, SearchBot
from games.engine.errors import BadOptions
from games.engine.referee import Referee
from games.rules import GAMES
from games.rules.idiot import IDIOT
from games.rules.idiot.cards import DECK
from games.rules.lama import LAMA
from tests.rules.contract import positions
from tests.rules.idiot import positions as idiot
from tests.rules.lama import positions as lama
from tests.toy_game import TOY, ToyState

search = BUILT_INS["search"].build({})


def choice(bot, match, rng_seed=0):
    return bot(match.view(match.to_move), match.legal_moves(), rng_seed)


def open_toy(monkeypatch, hands):
    """A toy match in which the imagined cards are always the true ones."""

    def imagine(view, rng):
        return ToyState(hands=[list(hand) for hand in hands], stock=[], scores=[0, 0], pile=["m"])

    game = replace(TOY, imagine=imagine)
    monkeypatch.setitem(GAMES, game.name, game)
    return replace(Referee.start(game, 2, {}, "toys"), state=imagine(None, None))


@pytest.mark.parametrize("game", [LAMA, IDIOT], ids=lambda game: game.name)
def test_it_makes_only_legal_moves(game):
    seats = game.seats[-1]
    match = Referee.start(game, seats, {}, "search")

    assert autoplay(match, [SearchBot(simulations=12)] * seats) == []


def test_it_finds_a_win_that_careful_misses():
    match = idiot.position("3 10 | A")
    match.state.known[1] = ["A"]
    match.state.burned = list((Counter(DECK) - Counter(["3", "10", "A"])).elements())

    assert choice(careful_bot, match) == "play 3"
    assert choice(search, match) == "play 10"


def test_it_counts_cards_to_see_that_a_draw_can_only_cost_points():
    # Only llamas are unseen, so the rival goes out next, whatever is drawn.
    match = lama.position("1 2 3 4 5 | llama", stock="llama " * 7)
    match.state.discards = [*"12345" * 7, *"6" * 8]

    assert choice(careful_bot, match) == "draw"
    assert choice(search, match) == "quit"


def test_it_plays_a_third_game_in_which_the_highest_score_wins(monkeypatch):
    match = open_toy(monkeypatch, ["az", "by"])

    assert choice(careful_bot, match) == "play a"
    assert choice(search, match) == "play z"


def test_it_keeps_to_the_strategy_when_no_move_is_better(monkeypatch):
    match = open_toy(monkeypatch, ["ab", "yz"])

    assert choice(search, match) == "play a"


def test_it_follows_the_strategy_of_a_game_that_cannot_imagine(monkeypatch):
    game = replace(TOY, strategy=lambda view, legal_moves: legal_moves[-1])
    monkeypatch.setitem(GAMES, game.name, game)
    match = Referee.start(game, 2, {}, "toys")

    assert choice(search, match) == match.legal_moves()[-1]


def test_its_moves_follow_from_the_random_seed():
    def moves(rng_seed):
        turns = islice(positions(Referee.start(LAMA, 4, {}, "search"), Random(0)), 60)
        return [choice(SearchBot(simulations=40), match, rng_seed) for match in turns]

    assert moves(1) == moves(1) != moves(2)


@pytest.mark.parametrize("game", [LAMA, IDIOT], ids=lambda game: game.name)
@pytest.mark.parametrize("simulations", [1, 40])
def test_simulations_bounds_its_work(monkeypatch, game, simulations):
    states = []

    def apply(state, move):
        states.append(state)
        return game.apply(state, move)

    monkeypatch.setitem(GAMES, game.name, replace(game, apply=apply))
    for match in islice(positions(Referee.start(game, 4, {}, "search"), Random(0)), 20):
        states.clear()
        choice(SearchBot(simulations), match)

        last_sample = len(match.legal_moves()) * LONGEST_PLAYOUT
        assert len(set(map(id, states))) <= simulations
        assert len(states) <= simulations * MOVES_PER_SIMULATION + last_sample


@pytest.mark.parametrize("simulations", [0, 2001, "many"])
def test_simulations_is_itself_bounded(simulations):
    with pytest.raises(BadOptions, match="from 1 to 2000"):
        BUILT_INS["search"].build({"simulations": simulations})
