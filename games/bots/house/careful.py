"""The bot that follows each game's own rules of thumb."""

from functools import partial

from games.bots.house.fallback import or_first_move
from games.engine.game import View
from games.rules import get_game


def careful_bot(view: View, legal_moves: list[str], rng_seed: int) -> str:
    game = get_game(view["game"])
    if not game.validate:  # This spares two calls on a hot path.
        return game.strategy(view, legal_moves)
    return or_first_move(game, legal_moves, partial(game.strategy, view, legal_moves))
