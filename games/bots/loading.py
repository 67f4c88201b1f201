"""The `BOT` argument of the commands: a built-in's name, or a file, a folder or a zip."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from games.bots.bot import BadBot, Bot
from games.bots.house import BUILT_INS, built_in_called, why_it_cannot_play
from games.bots.process.files import FileBot
from games.bots.process.sandbox.bot import file_bot
from games.bots.process.settings import BotSettings
from games.engine.errors import BadOptions
from games.engine.game import AnyGame


def load_bot(spec: str, settings: BotSettings) -> Bot:
    """The bot that `spec` names, with any parameters after a colon.

    Write ./search for a file that has a built-in's name.
    """
    name, _, params = spec.partition(":")
    if built_in := built_in_called(name.strip(), file_exists=os.path.lexists(name)):
        try:
            return built_in.build(parse_settings(params.split(",") if params else []))
        except BadOptions as error:
            raise BadBot(f"Bad parameter for {name}. {error}") from None
    path, params = _split_after_path(spec)
    try:
        return file_bot(path, replace(settings, params=parse_params(params)))
    except BadOptions as error:
        raise BadBot(f"Bad parameter for {path.name}. {error}") from None


def check_plays(spec: str | Bot, game: AnyGame) -> None:
    """Refuse a built-in's name if that bot does not play this game."""
    name = spec.partition(":")[0] if isinstance(spec, str) else ""
    is_built_in = built_in_called(name.strip(), file_exists=os.path.lexists(name))
    if is_built_in and (reason := why_it_cannot_play(name.strip().lower(), game)):
        raise BadBot(reason)


def _split_after_path(spec: str) -> tuple[Path, str]:
    """The longest path that exists, and the text after its colon. Both may contain colons."""
    name = spec
    while name:
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
        with suppress(OSError):
            if path.is_file() or path.is_dir():
                return path, spec[len(name) + 1 :]
        name = name.rpartition(":")[0]
    raise BadBot(f"{spec!r} is neither a file nor a built-in bot ({', '.join(BUILT_INS)}).")


@contextmanager
def running_bot(spec: str | Bot, settings: BotSettings) -> Iterator[Bot]:
    """`load_bot`, with a file's process started at once and stopped afterwards."""
    bot = load_bot(spec, settings) if isinstance(spec, str) else spec
    if isinstance(bot, FileBot):
        with bot:
            bot.start()
            yield bot
    else:
        yield bot


def parse_settings(pairs: Iterable[str]) -> dict[str, object]:
    """Read `name=value` pairs as they are typed on a command line, in any letter case."""
    return _parse_pairs(map(str.lower, pairs))


def parse_params(text: str) -> dict[str, object]:
    """Read a bot file's parameters, such as `depth=3,fast=true`. Text keeps its letter case."""
    return _parse_pairs(text.split(",") if text else [])


def _parse_pairs(pairs: Iterable[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise BadOptions({repr(pair): "Write it as name=value."})
        if name in settings:
            raise BadOptions({name: "Given twice."})
        settings[name] = _typed(value)
    return settings


def _typed(value: str) -> object:
    with suppress(ValueError):
        return int(value)
    with suppress(ValueError):
        if math.isfinite(number := float(value)):
            return number
    return {"true": True, "false": False}.get(value.lower(), value)
