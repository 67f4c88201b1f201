"""Matches of the toy game, so that the engine's tests depend on no real game's rules."""

from games.engine.referee import Referee
from games.engine.replay import History
from tests.toy_game import TOY


def toy(seats=3, **options):
    return Referee.start(TOY, seats, options, "toys")


def take_turns(match, script):
    """Make one move for each letter: `c` is chosen (the last legal move) and `f` is forced."""
    for letter in script.replace(" ", ""):
        if letter == "f":
            match.force()
        else:
            match.play(match.legal_moves()[-1])
    return match


def finish(match):
    match.play_forfeited_seats()
    while match.to_move is not None:
        take_turns(match, "c").play_forfeited_seats()
    return match


def history_of(match):
    return History(
        game=match.game,
        seats=match.seats,
        options=match.options,
        seed=match.seed,
        moves=list(match.moves),
        forced=list(match.forced),
        forfeits=list(match.forfeits),
    )
