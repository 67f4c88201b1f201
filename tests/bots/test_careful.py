"""The careful bot as a whole. Its rules of thumb are tested game by game."""

import pytest

from games.bots.autoplay import autoplay
from games.bots.house.careful import careful_bot
from games.bots.house.simple import greedy_bot
from games.engine.referee import Referee
from games.engine.scoring import score
from games.rules import GAMES
from tests.toy_game import TOY

VARIANTS = [
    ("lama", {}),
    ("lama", {"edition": "party", "target_score": 100}),
    ("idiot", {}),
    ("idiot", {"swap": False, "two_plays_again": True}),
]


@pytest.mark.parametrize(("game", "options"), VARIANTS, ids=str)
def test_it_makes_only_legal_moves_at_every_size_of_table(game, options):
    for seats in GAMES[game].seats:
        for deal in range(5):
            match = Referee.start(GAMES[game], seats, options, str(deal))

            assert autoplay(match, [careful_bot] * seats) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options", "deals", "least"),
    [("lama", {}, 75, 0.6), ("lama", {"edition": "party"}, 50, 0.65), ("idiot", {}, 300, 0.54)],
    ids=str,
)
def test_it_beats_greedy(game, options, deals, least):
    scores = []
    for deal in range(deals):
        for bots in [careful_bot, greedy_bot], [greedy_bot, careful_bot]:
            match = Referee.start(GAMES[game], 2, options, str(deal))
            autoplay(match, bots)
            scores.append(score(match.result()["places"], bots.index(careful_bot)))

    assert sum(scores) / len(scores) > least


def test_in_a_game_without_a_strategy_it_plays_the_first_legal_move(monkeypatch):
    monkeypatch.setitem(GAMES, TOY.name, TOY)
    match = Referee.start(TOY, 2, {}, "toys")

    assert careful_bot(match.view(0), match.legal_moves(), 0) == match.legal_moves()[0]
