"""The child's side of a Python bot file, run as a script.

It imports nothing of Kortbord, so the bot is free to have its own `config.py` or `games.py`.
The first line in is the bot's source and each later one a request. Each line out is an object
with `error`, `move` or, for a bot that has loaded, neither.
"""

import json
import os
import random
import reprlib
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

Choose = Callable[[Any, list[str], random.Random], object]

LONGEST_TEXT = 20_000


def main(path: Path) -> None:
    requests, replies = take_over_streams()

    def reply(**fields: str) -> None:
        bounded = {name: shorten(text) for name, text in fields.items()}
        print(json.dumps(bounded), file=replies, flush=True)

    try:
        choose = load(path, bytes.fromhex(requests.readline()))
    except BaseException as error:
        return reply(error=describe(error))
    if not callable(choose):
        return reply(error="It defines no function choose(view, legal_moves, rng).")
    reply()
    for line in requests:
        reply(**answer(choose, json.loads(line)))
    return None


def take_over_streams() -> tuple[TextIO, TextIO]:
    """Keep the pipes private, so that no print or read of the bot's can upset the exchange."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def load(path: Path, source: bytes) -> Any:
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.resolve().parent))
    # The module is not named after its file, which may well be random.py.
    module = sys.modules["__bot__"] = ModuleType("__bot__")
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    return getattr(module, "choose", None)


def answer(choose: Choose, request: dict[str, Any]) -> dict[str, str]:
    random.seed(request["rng_seed"] + 1)  # A bot that passes `rng` over repeats all the same.
    try:
        move = choose(request["view"], request["legal_moves"], random.Random(request["rng_seed"]))
    except BaseException as error:
        return {"error": describe(error)}
    if not isinstance(move, str):
        return {"error": f"choose returned {reprlib.repr(move)}, which is not a move's text."}
    return {"move": move}


def describe(error: BaseException) -> str:
    """The traceback, without this file's frames."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


def shorten(text: str) -> str:
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else text[:half] + text[-half:]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
