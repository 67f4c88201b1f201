"""The `BOT` argument of the commands: a built-in's name, or a file, a folder or a zip."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from games.bots.bot import BadBot, Bot
from games.bots.house import BUILT_INS, built_in_called
from games.bots.process.files import FileBot
from games.bots.process.sandbox.bot import file_bot
from games.bots.process.settings import BotSettings
from games.engine.errors import BadOptions


def load_bot(spec: str, settings: BotSettings) -> Bot:
    """The bot that `spec` names. Write ./search for a file that has a built-in's name."""
    name, _, params = spec.partition(":")
    if built_in := built_in_called(name.strip(), file_exists=os.path.lexists(spec)):
        try:
            return built_in.build(parse_settings(params.split(",") if params else []))
        except BadOptions as error:
            raise BadBot(f"Bad parameter for {name}. {error}") from None
    path = Path(os.path.expanduser(spec))  # noqa: PTH111 (Path's raises for an unknown user)
    with suppress(OSError):
        if spec and (path.is_file() or path.is_dir()):
            return file_bot(path, settings)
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
    """Read `name=value` pairs as they are typed on a command line."""
    settings: dict[str, object] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.lower().partition("="))
        if not (name and equals):
            raise BadOptions({repr(pair): "Write it as name=value."})
        if name in settings:
            raise BadOptions({name: "Given twice."})
        settings[name] = _typed(value)
    return settings


def _typed(value: str) -> object:
    with suppress(ValueError):
        return int(value)
    return {"true": True, "false": False}.get(value, value)
