"""LAMA positions as short text."""

from games.engine.referee import Referee
from games.engine.shuffle import shuffled
from games.rules.lama import LAMA

SEED = "llamas"
VALUES = ("1", "2", "3", "4", "5", "6", "llama")
CLASSIC_DECK = [value for value in VALUES for _ in range(8)]


def dealt(seats=2, **options):
    return Referee.start(LAMA, seats, options, SEED)


def deal(number, deck=CLASSIC_DECK):
    return shuffled(deck, SEED, number)


def position(hands, *, top="1", stock="6 6 6", quit=(), scores=None, to_move=0, **options):
    """A first round that `to_move` has started. A bar separates the seats' hands."""
    match = dealt(hands.count("|") + 1, **options)
    state = match.state
    state.hands = [hand.split() for hand in hands.split("|")]
    state.discards = [top]
    state.stock = stock.split()
    state.quit = [seat in quit for seat in range(match.seats)]
    state.scores = scores or state.scores
    state.to_move = state.last_played = to_move
    return match


def play(match, moves):
    """Make the comma-separated moves, and return the effects of the last."""
    return [match.play(move) for move in moves.split(", ")][-1]


def hand(match, seat):
    return " ".join(match.view(seat)["hand"])


def seen(match, field):
    return match.view(None)[field]
