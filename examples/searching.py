"""A bot for either game that tries each play in guesses at the hidden cards.

Try it: kortbord arena idiot examples/searching.py greedy --matches 40
With a time bank it makes as many guesses as it can afford: add --match-seconds 1
"""

import time
from random import Random

import kortbord

GUESSES = 12
"""For each move, in a match with no time bank."""
BANK_SHARE = 0.1
"""A move gets this share of what is left in the bank, so the bank never runs out."""
RESERVE_SECONDS = 0.1
"""It stops searching with this much left, as a guess that has begun may take longer than usual."""


def choose(view: kortbord.View, legal_moves: list[str], rng: Random, clock: kortbord.Clock) -> str:
    # These guesses are too few to judge quitting by, so it only chooses which cards to play.
    moves = [move for move in legal_moves if move.startswith("play")]
    if len(moves) < 2:
        return legal_moves[0]
    seconds, bank = clock["move"] / 2, clock["match"]
    if bank is not None:
        seconds = min(seconds, BANK_SHARE * (bank - RESERVE_SECONDS))
    # The bank does not count waiting for a processor, and neither does process_time.
    stop, guesses, leads = time.process_time() + seconds, 0, dict.fromkeys(moves, 0.0)
    while time.process_time() < stop and (bank is not None or guesses < GUESSES):
        # Every move meets the same guesses, so that luck cancels.
        guess, guesses = kortbord.imagine(view, rng), guesses + 1
        for move in moves:
            leads[move] += lead(guess.copy(), move, view["seat"])
    return max(moves, key=leads.__getitem__)


def lead(match: kortbord.Match, move: str, seat: int) -> float:
    """How far ahead the seat is after this move, when everyone then plays the first legal one."""
    event = match.play(move)
    while "round_end" not in event and match.to_move is not None:
        event = match.play(match.legal_moves()[0])
    result = match.result()
    # Lower is better for both: points in a round of LAMA, and a place in Idiot.
    marks = event["round_end"]["scores"] if "round_end" in event else result and result["places"]
    assert marks
    return float(sum(marks) / len(marks) - marks[seat])
