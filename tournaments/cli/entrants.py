"""Who a file's `entrants` are: players, built-in bots with parameters, and bot files."""

import glob
import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from games.bots.bot import BadBot
from games.bots.house import BUILT_INS
from games.bots.loading import bot_seconds, parse_settings
from games.bots.process.files import FileBot
from games.client.transport import Log
from games.engine.errors import BadOptions
from games.engine.options import Options
from players.common.text import one_line
from tournaments.cli.document import BadFile
from tournaments.cli.tournament_file import TournamentFile, check_known, clean_settings

LONGEST_NAME = 40
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
_WITH_PARAMS = re.compile(r"(\w+)\s*:([^/\\]*)")


@dataclass(frozen=True)
class Known:
    """A player that the server has already."""

    name: str


@dataclass(frozen=True)
class Tuned:
    """A built-in bot with parameters."""

    name: str
    label: str
    bot: str
    params: Options


@dataclass(frozen=True)
class BotFile:
    name: str
    label: str
    """Its path from the tournament file's folder."""
    path: Path

    @property
    def bot(self) -> str:
        """What it is called in the server's bots folder."""
        return self.name + (".py" if self.path.suffix.lower() == ".py" else "")


Entrant = Known | Tuned | BotFile


def find_entrants(wanted: TournamentFile, *, temporary: bool) -> list[Entrant]:
    """The entrants, in the file's order. A bot file that several patterns match is there once."""
    entrants: list[Entrant] = []
    for spec in wanted.entrants:
        for entrant in _read(spec.strip(), wanted.folder, temporary):
            if entrant not in entrants:
                entrants.append(entrant)
            elif not isinstance(entrant, BotFile):
                raise BadFile(f"{spec!r} is among the entrants twice.")
    uses = Counter([*BUILT_INS, *(entrant.name for entrant in entrants)])
    return [
        replace(e, name=_marked(e.name, e.label))
        if isinstance(e, BotFile) and uses[e.name] > 1
        else e
        for e in entrants
    ]


def without_broken_files(
    wanted: TournamentFile, entrants: Sequence[Entrant], log: Log
) -> list[Entrant]:
    loaded, seconds = [], bot_seconds()
    for entrant in entrants:
        if isinstance(entrant, BotFile):
            try:
                with FileBot(entrant.path, seconds) as bot:
                    bot.start()
            except BadBot as error:
                log(f"Leaving out {one_line(entrant.label)}: {error}")
                if entrant is entrants[0] and wanted.fields["format"] == "gauntlet":
                    raise BadFile("A gauntlet cannot do without its first entrant.") from None
                continue
        loaded.append(entrant)
    return loaded


def _read(spec: str, folder: Path, temporary: bool) -> Iterator[Entrant]:
    name = spec.lower()
    if with_params := _WITH_PARAMS.fullmatch(name):
        yield _tuned(*with_params.groups())
    elif name in BUILT_INS or (_NAME.fullmatch(name) and not temporary):
        yield Known(name)
    elif temporary:
        yield from _bot_files(spec, folder)
    else:
        raise BadFile(
            f"{spec!r} is not a player's name. Bot files play only on the temporary server, "
            "so for them leave out --url and KORTBORD_URL."
        )


def _tuned(bot: str, settings: str) -> Tuned | Known:
    check_known("built-in bot", bot, BUILT_INS)
    try:
        given = parse_settings(settings.split(",") if settings else [])
        params = clean_settings(f"{bot} parameter", BUILT_INS[bot].params, given)
    except BadOptions as error:
        raise BadFile(f"Bad parameter for {bot}. {error}") from None
    if not given:
        return Known(bot)
    label = f"{bot}:" + ",".join(f"{key}={value}" for key, value in sorted(given.items()))
    return Tuned(_name(label, label), label, bot, params)


def _bot_files(spec: str, folder: Path) -> Iterator[BotFile]:
    pattern = os.path.expanduser(spec.replace("\\", "/"))  # noqa: PTH111 (Path's can raise)
    found = [pattern]
    if not os.path.lexists(folder / pattern):
        # Unlike Path.glob, this takes an absolute pattern and passes over hidden files.
        found = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    files = sorted(Path(file) for file in found if not (folder / file).is_dir())
    if not files:
        if _NAME.fullmatch(spec.lower()) and not found:
            check_known("built-in bot or file", spec.lower(), BUILT_INS)
        raise BadFile(f"No bot file matches {spec!r}, looking from {folder}.")
    for file in files:
        yield BotFile(_name(str(file.parent / file.stem), str(file)), str(file), folder / file)


def _name(words: str, label: str) -> str:
    """A valid player name that reads like `words`."""
    plain = unicodedata.normalize("NFKD", words.casefold()).encode("ascii", "ignore").decode()
    name = re.sub(r"[^a-z0-9_]+", "-", plain).strip("-_")
    return name if 0 < len(name) <= LONGEST_NAME else _marked(name, label)


def _marked(name: str, label: str) -> str:
    """The name with a digest of the label added, which sets it apart the same way in every run."""
    digest = hashlib.sha256(os.fsencode(label)).hexdigest()[:8]
    return f"{name[: LONGEST_NAME - len(digest) - 1]}-{digest}".lstrip("-")
