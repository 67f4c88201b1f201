"""Asking a running bot for a move: one dialogue for Python files, one for executables."""

import json
from contextlib import suppress

from games.bots.bot import BotFailure
from games.bots.process.pipes import BotProcess
from games.engine.errors import MalformedMove
from games.engine.game import View
from games.rules import GAMES
from players.common.text import shortened

LONGEST_MOVE = 200


class CleanFailure(BotFailure):
    """The bot gave no move but is still in step, so its process can go on."""


def load_python(bot: BotProcess, source: bytes, deadline: float) -> None:
    bot.send(source.hex())
    _python_reply(bot, deadline)


def ask_python(bot: BotProcess, view: View, legal: list[str], seed: int, deadline: float) -> str:
    bot.send(_request(view, legal, seed))
    answer = _python_reply(bot, deadline).get("move", "")
    if (move := _as_move(answer, view, legal)) not in legal:
        raise CleanFailure(_not_legal(answer, legal))
    return move


def ask_executable(
    bot: BotProcess, view: View, legal: list[str], seed: int, deadline: float
) -> str:
    """The first line that it prints that is a move of the game. Other lines are debugging."""
    for line in bot.unread():
        if extra := _move_or_note(bot, line, view, legal):
            raise BotFailure(
                f"The bot printed {extra!r} without being asked. "
                "Print one move for each request, and anything else to standard error."
            )
    bot.send(_request(view, legal, seed))
    while not (move := _move_or_note(bot, bot.receive(deadline), view, legal)):
        pass
    if move not in legal:
        raise BotFailure(_not_legal(move, legal))
    return move


def _request(view: View, legal: list[str], seed: int) -> str:
    return json.dumps({"view": view, "legal_moves": legal, "rng_seed": seed})


def _python_reply(bot: BotProcess, deadline: float) -> dict[str, str]:
    line = bot.receive(deadline)
    try:
        reply: dict[str, str] = dict(json.loads(line))
    except (TypeError, ValueError):
        raise BotFailure("The bot wrote into the pipe that carries its moves.") from None
    if "error" in reply:
        raise CleanFailure(reply["error"])
    return reply


def _move_or_note(bot: BotProcess, line: str, view: View, legal: list[str]) -> str:
    # A move may come bare or as a JSON string.
    text = line.strip().strip('"')
    if not (move := _as_move(text, view, legal)):
        bot.note(line + "\n")
    return move


def _as_move(text: str, view: View, legal: list[str]) -> str:
    """The move in its written form, legal or not. Empty if the text is no move at all."""
    if text in legal:
        return text
    if len(text) <= LONGEST_MOVE and (game := GAMES.get(view.get("game", ""))):
        with suppress(MalformedMove):
            return game.notation.normalise(text)
    return ""


def _not_legal(answer: str, legal: list[str]) -> str:
    return (
        f"The bot answered {shortened(answer, LONGEST_MOVE)!r}, which is not legal now. "
        f"Legal moves: {', '.join(legal)}."
    )
