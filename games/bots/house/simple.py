"""The two bots that need to know nothing about the game."""

from random import Random

from games.engine.game import View


def random_bot(view: View, legal_moves: list[str], rng_seed: int) -> str:
    return Random(rng_seed).choice(legal_moves)


def greedy_bot(view: View, legal_moves: list[str], rng_seed: int) -> str:
    return legal_moves[0]
