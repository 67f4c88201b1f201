"""An imagined state agrees with all that the seat to move knows, and guesses the rest."""

import json
from collections import Counter
from dataclasses import replace
from itertools import chain, islice
from random import Random

import pytest

from games.engine.referee import Referee
from games.rules import get_game
from games.rules.idiot import IDIOT
from games.rules.idiot.cards import WORTH
from games.rules.lama import LAMA
from tests.rules.contract import positions

TABLES = [
    ("lama", 2, {}),
    ("lama", 6, {"edition": "party"}),
    ("idiot", 2, {}),
    ("idiot", 3, {"swap": False}),
    ("idiot", 5, {}),
]


@pytest.fixture(params=TABLES, ids=str)
def turns(request):
    """A match before each of its first 300 moves."""
    game, seats, options = request.param
    match = Referee.start(get_game(game), seats, options, "sampling")
    return (match for match in islice(positions(match, Random(0)), 300) if match.legal_moves())


def imagined(match, seed=0):
    return replace(match, state=match.game.imagine(match.view(match.to_move), Random(seed)))


def all_cards(match):
    state = match.state
    if match.game is LAMA:
        return Counter(chain(state.stock, state.discards, *state.hands))
    shares = chain(*state.hands, *state.face_up, *state.face_down)
    return Counter(chain(state.stock, state.pile, state.burned, shares))


def test_it_gives_back_the_same_view_and_legal_moves(turns):
    for match in turns:
        guess = imagined(match, match.turn)

        assert guess.view(match.to_move) == match.view(match.to_move)
        assert guess.legal_moves() == match.legal_moves()


def test_it_holds_the_full_deck(turns):
    for match in turns:
        assert all_cards(imagined(match, match.turn)) == all_cards(match)


def test_playing_it_leaves_the_view_alone(turns):
    for match in islice(turns, 0, None, 10):
        view = match.view(match.to_move)
        before = json.dumps(view)
        state = match.game.imagine(view, Random(0))

        for _move in range(40):
            if state.to_move is not None:
                match.game.apply(state, match.game.legal_moves(state)[0])

        assert json.dumps(view) == before


def test_it_depends_on_the_random_seed(turns):
    match = next(turns)

    assert imagined(match, 1).state == imagined(match, 1).state
    assert imagined(match, 1).state.hands != imagined(match, 2).state.hands


def test_unseen_cards_are_equally_likely():
    match = Referee.start(LAMA, 2, {}, "sampling")
    unseen = Counter(match.state.stock + match.state.hands[1])

    dealt = Counter(card for seed in range(1000) for card in imagined(match, seed).state.hands[1])

    for card, copies in unseen.items():
        assert dealt[card] / dealt.total() == pytest.approx(copies / unseen.total(), abs=0.015)


def test_later_rounds_of_lama_are_guessed_too():
    match = Referee.start(LAMA, 2, {}, "sampling")

    assert len({match.seed, imagined(match, 1).state.seed, imagined(match, 2).state.seed}) == 3


def test_cards_seen_to_enter_a_hand_stay_there():
    match = Referee.start(IDIOT, 2, {"swap": False}, "sampling")
    match.force()
    taken, taker = list(match.state.pile), match.to_move
    match.play("pickup")

    for seed in range(20):
        assert Counter(taken) <= Counter(imagined(match, seed).state.hands[taker])


@pytest.mark.parametrize("swap", [True, False])
def test_the_leader_imagines_only_deals_that_it_would_lead(swap):
    for deal in range(60):
        match = Referee.start(IDIOT, 4, {"swap": swap}, str(deal))
        while match.state.phase == "swap":
            match.play(match.legal_moves()[0])

        least = [min(map(WORTH.get, hand)) for hand in imagined(match, deal).state.hands]

        assert least.index(min(least)) == match.to_move


def test_the_next_seat_remembers_what_the_lead_revealed():
    for deal in range(60):
        match = Referee.start(IDIOT, 4, {"swap": False}, str(deal))
        leader, move = match.to_move, match.legal_moves()[-1]
        led = WORTH[move.removeprefix("play ")]
        match.play(move)

        for seat, hand in enumerate(imagined(match, deal).state.hands):
            worse = [card for card in hand if WORTH[card] < led + (seat < leader)]
            assert len(worse) <= (seat == leader)  # the leader has drawn one card since
