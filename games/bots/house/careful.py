"""The bot that follows each game's own rules of thumb."""

from games.engine.game import View
from games.rules import get_game


def careful_bot(view: View, legal_moves: list[str], rng_seed: int) -> str:
    return get_game(view["game"]).strategy(view, legal_moves)
