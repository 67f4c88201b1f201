"""Idiot positions as short text."""

from games.engine.referee import Referee
from games.rules.idiot import IDIOT

SEED = "idiots"
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


def dealt(seats=2, **options):
    return Referee.start(IDIOT, seats, options, SEED)


def position(seats, *, pile="", stock="", phase="play", to_move=0, out=(), **options):
    """A bar separates the seats, and each is `hand / face up / face down`, or the start of that."""
    rows = [[*seat.split("/"), "", ""] for seat in seats.split("|")]
    match = dealt(len(rows), **options)
    state = match.state
    state.hands, state.face_up, state.face_down = (
        [row[part].split() for row in rows] for part in range(3)
    )
    state.pile, state.stock = pile.split(), stock.split()
    state.phase, state.to_move, state.out = phase, to_move, list(out)
    return match


def play(match, moves):
    """Make the comma-separated moves, and return the effects of the last."""
    return [match.play(move) for move in moves.split(", ")][-1]


def plays(match):
    """The cards of each legal `play`, in order."""
    return [move.removeprefix("play ") for move in match.legal_moves() if move.startswith("play")]


def hand(match, seat):
    return " ".join(match.view(seat)["hand"])


def seen(match, field):
    return match.view(None)[field]
