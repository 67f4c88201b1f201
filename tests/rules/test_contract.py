"""What every game owes the engine, checked for each seat count and option."""

from collections import Counter
from random import Random

import pytest

from games.arena.game_check import check_matches
from games.engine.game import Result
from games.engine.options import NumberOption
from games.engine.ranking import places
from games.engine.referee import Referee
from tests.rules.contract import (
    ALL_GAMES,
    HOUSE_RULES,
    ZONES,
    every_table,
    for_every_match,
    piles,
    playthrough,
    positions,
    rearranged,
)
from tests.rules.shapes import conforms, hints_of

GIVE_UP_AFTER = 200_000  # moves


@for_every_match
def test_no_card_appears_or_vanishes(match, rng):
    zones = ZONES[match.game.name]

    def cards():
        everywhere = piles(match.state, ["hands", *zones.public, *zones.secret])
        return Counter(card for pile in everywhere for card in pile)

    deck = cards()
    assert deck.keys() <= set(match.game.notation.cards)
    for _ in playthrough(match, rng):
        assert cards() == deck


@for_every_match
def test_the_seat_to_move_has_legal_moves_each_listed_once_in_normal_form(match, rng):
    for _ in positions(match, rng):
        if match.to_move is not None:
            legal = match.legal_moves()
            assert match.to_move in range(match.seats)
            assert len(legal) == len(set(legal)) > 0
            assert legal == [match.game.notation.normalise(move.upper()) for move in legal]


@every_table
@pytest.mark.parametrize("choice", [0, -1], ids=["first move", "last move"])
def test_every_match_ends_in_a_ranking_even_at_the_highest_limits(game, seats, variant, choice):
    limits = {
        option.name: option.most for option in game.options if isinstance(option, NumberOption)
    }
    match = Referee.start(game, seats, variant | limits, "endless")

    while match.to_move is not None:
        assert match.turn < GIVE_UP_AFTER
        match.play(match.legal_moves()[choice])

    result = match.result()
    assert conforms(result, Result)
    assert len(result["places"]) == seats
    assert result["places"] == places(result["places"])


@pytest.mark.parametrize("game", ALL_GAMES, ids=lambda game: game.name)
def test_it_passes_the_checks_of_check_game(game):
    short = {"lama": {"round_limit": 3}, "idiot": {"move_limit": 70}}.get(game.name, {})

    matches = list(check_matches(game, 8 * len(game.seats), "contract", short))

    assert [match.problems for match in matches if match.problems] == []
    assert all(match.referee.result() for match in matches)


@for_every_match
def test_rearranging_unseen_cards_changes_nothing_that_is_sent(match, rng):
    for _ in positions(match, rng):
        for seat in {match.to_move, rng.choice([None, *range(match.seats)])}:
            other = rearranged(match, seat, rng)
            assert other.view(seat) == match.view(seat)
            if seat == match.to_move:
                assert other.legal_moves() == match.legal_moves()


@for_every_match
def test_views_and_effects_are_what_their_types_declare(match, rng):
    game = match.game
    for effects in playthrough(match, rng):
        assert conforms(effects, game.effects_type)
        assert conforms(game.view(match.state, rng.choice([None, 0])), game.view_type)


@pytest.mark.parametrize("game", ALL_GAMES, ids=lambda game: game.name)
def test_every_declared_effect_happens(game):
    options = HOUSE_RULES.get(game.name, {})
    matches = (Referee.start(game, game.seats[-1], options, str(seed)) for seed in range(5))

    happened = {
        name for match in matches for effects in playthrough(match, Random(0)) for name in effects
    }

    assert happened == hints_of(game.effects_type).keys()
