"""A heuristic strategy. The thresholds were tuned by playing against `greedy`."""

from collections.abc import Sequence

from games.engine.game import View
from games.rules.idiot.cards import BY_WORTH, NOT_PLAIN, WORTH, burns, changes_what_fits, fitting

KEEP_FROM_WITH_STOCK = WORTH["9"]
KEEP_FROM_WITHOUT_STOCK = WORTH["Q"]
"""Cards of at least this worth are played one at a time, since each can beat a later pile."""

CHANCE_TO_SAVE = WORTH["K"]
SMALL_PILE = 4
"""Take a chance on the stock instead of playing a card this good on a pile this small."""

BLOCK_BELOW = WORTH["A"]

SKIP_BLOCK_EVERY = 11
"""Skip blocking at this interval, or two seats could exchange the same cards for ever."""


def choose(view: View, legal_moves: list[str]) -> str:
    verb, *cards = legal_moves[0].split()
    if verb != "play":
        return legal_moves[0]  # the best cards face up; a chance before a pickup
    if view["stock"]:
        worth = WORTH[cards[0]]
        if worth >= CHANCE_TO_SAVE and len(view["pile"]) <= SMALL_PILE and "chance" in legal_moves:
            return "chance"
        return _spend(view, cards, KEEP_FROM_WITH_STOCK)
    if view["options"].get("plain_finish") and (early := _shed_before_last_rank(view, legal_moves)):
        return early
    if view["moves_left"] % SKIP_BLOCK_EVERY:
        cards = _block(view, legal_moves) or cards
    if len(cards) == len(view["hand"] or view["face_up"][view["seat"]]):
        return " ".join(["play", *cards])
    return _spend(view, cards, KEEP_FROM_WITHOUT_STOCK)


def _spend(view: View, cards: list[str], keep_from: int) -> str:
    """Play all of these equal cards if they are poor or complete a four, and otherwise one."""
    card = cards[0]
    if WORTH[card] < keep_from or (WORTH[card] <= WORTH["A"] and burns(view["pile"] + cards)):
        return " ".join(["play", *cards])
    return f"play {card}"


def _shed_before_last_rank(view: View, legal_moves: list[str]) -> str | None:
    """A play of 2s, 10s or aces, if the seat has only one other rank left to go out on."""
    if view["face_down"][view["seat"]] or len(set(view["hand"]).difference(NOT_PLAIN)) != 1:
        return None
    return next((move for move in legal_moves if move.split()[-1] in NOT_PLAIN), None)


def _block(view: View, legal_moves: list[str]) -> list[str] | None:
    """The cheapest cards that make the last rival pick up, if all that it can play is public."""
    seats, out = len(view["hand_sizes"]), view["out"]
    if not view["pile"] or seats - len(out) > 2:
        return None
    (rival,) = set(range(seats)) - {view["seat"], *out}
    answers = view["known"][rival] or view["face_up"][rival]
    if not answers or len(view["known"][rival]) < view["hand_sizes"][rival]:
        return None
    stoppers = _stoppers(view, answers)
    for move in legal_moves:
        if move.rpartition(" ")[2] in stoppers:
            return move.split()[1:]
    return None


def _stoppers(view: View, answers: list[str]) -> Sequence[str]:
    """The cards worth blocking with on which no answer would fit. `answers` is sorted by worth."""
    pile, options = view["pile"], view["options"]
    if not changes_what_fits(options):
        return BY_WORTH[WORTH[answers[-1]] + 1 : BLOCK_BELOW]
    held, cheap = set(answers), BY_WORTH[:BLOCK_BELOW]
    return [card for card in cheap if held.isdisjoint(fitting([*pile, card], options))]
