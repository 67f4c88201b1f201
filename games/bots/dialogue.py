"""Asking a running bot for a move: one dialogue for Python files, one for executables."""

import json
from contextlib import suppress

from games.bots.bot import BotFailure
from games.bots.child import Child
from games.bots.text import shortened
from games.engine.errors import MalformedMove
from games.engine.game import View
from games.rules import GAMES

LONGEST_MOVE = 200


class CleanFailure(BotFailure):
    """The bot gave no move but is still in step, so its process can go on."""


def load_python(child: Child, source: bytes, deadline: float) -> None:
    child.send(source.hex())
    _python_reply(child, deadline)


def ask_python(child: Child, view: View, legal: list[str], seed: int, deadline: float) -> str:
    child.send(_request(view, legal, seed))
    answer = _python_reply(child, deadline).get("move", "")
    if (move := _as_move(answer, view, legal)) not in legal:
        raise CleanFailure(_not_legal(answer, legal))
    return move


def ask_executable(child: Child, view: View, legal: list[str], seed: int, deadline: float) -> str:
    """The first line that is a move of the game is the answer. The others are debugging."""
    for line in child.unread():
        if extra := _move_or_note(child, line, view, legal):
            raise BotFailure(
                f"The bot printed {extra!r} without being asked. "
                "Print one move for each request, and anything else to standard error."
            )
    child.send(_request(view, legal, seed))
    while not (move := _move_or_note(child, child.receive(deadline), view, legal)):
        pass
    if move not in legal:
        raise BotFailure(_not_legal(move, legal))
    return move


def _request(view: View, legal: list[str], seed: int) -> str:
    return json.dumps({"view": view, "legal_moves": legal, "rng_seed": seed})


def _python_reply(child: Child, deadline: float) -> dict[str, str]:
    line = child.receive(deadline)
    try:
        reply: dict[str, str] = dict(json.loads(line))
    except (TypeError, ValueError):
        raise BotFailure("The bot wrote into the pipe that carries its moves.") from None
    if "error" in reply:
        raise CleanFailure(reply["error"])
    return reply


def _move_or_note(child: Child, line: bytes, view: View, legal: list[str]) -> str:
    # A move may come bare or as a JSON string.
    text = line.decode("utf-8-sig", errors="replace").strip().strip('"')
    if not (move := _as_move(text, view, legal)):
        child.note(line + b"\n")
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
