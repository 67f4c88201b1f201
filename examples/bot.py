"""A bot for LAMA and Idiot. Try it: kortbord arena lama examples/bot.py greedy"""

from random import Random
from typing import Any


def choose(view: dict[str, Any], legal_moves: list[str], rng: Random) -> str:
    if view["game"] == "lama" and legal_moves[0] == "draw" and len(set(view["hand"])) <= 2:
        return "quit"  # Nothing fits, and so few values are not worth adding to.
    if view["game"] == "idiot" and legal_moves[0].startswith(("play 2", "play 10", "play A")):
        return "play " + legal_moves[0].split()[1]  # Spend the best cards one at a time.
    return legal_moves[0]
