"""Keeping a mistake in a game's code from counting as a house bot's failure."""

import logging
from collections.abc import Callable

from games.engine.game import AnyGame
from games.engine.validation import ContractViolation, StoppedState
from games.engine.watchdog import time_limit

SECONDS = 15

logger = logging.getLogger(__name__)
_reported: set[tuple[str, str]] = set()


def or_first_move(game: AnyGame, legal_moves: list[str], choose: Callable[[], str]) -> str:
    """The move from `choose`, or the first legal one if the game's code fails in it."""
    if not game.validate:
        return choose()
    allowed = legal_moves.copy()
    try:
        with time_limit(SECONDS):
            if (move := choose()) not in allowed:
                raise ContractViolation("strategy returned a move that is not legal.")
    except Exception as error:
        failure = StoppedState.after(error)
        if (game.name, failure.report) not in _reported:
            _reported.add((game.name, failure.report))
            logger.error("A house bot plays the first legal move in %s. %s", game.name, failure)
        return allowed[0]
    return move
