"""Parsing a file's `entrants`: players, built-in bots with parameters, and bot files."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from games.bots.house import BUILT_INS, built_in_called
from games.bots.loading import parse_settings
from games.bots.process.ignored import is_ignored
from games.bots.process.kinds import RUN_BY_EXTENSION
from games.bots.process.packages import is_package
from games.engine.errors import BadOptions
from games.engine.options import Options
from players.common.documents import BadFile
from tournaments.cli.names import LONGEST_NAME, player_name, with_digest
from tournaments.cli.tournament_file import TournamentFile, check_known, clean_settings

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
_WITH_PARAMS = re.compile(r"(\w+)\s*:([^/\\]*)")


@dataclass(frozen=True)
class ExistingPlayer:
    """A player that the server has already."""

    name: str

    @property
    def label(self) -> str:
        return self.name


@dataclass(frozen=True)
class BotWithParams:
    """A built-in bot with parameters."""

    name: str
    label: str
    bot: str
    params: Options


@dataclass(frozen=True)
class BotFile:
    name: str
    label: str
    """The bot's path, relative to the tournament file's folder."""
    path: Path

    @property
    def bot(self) -> str:
        """The bot's name in the server's bots folder."""
        extension = "" if self.path.is_dir() else self.path.suffix.lower()
        return self.name + (extension if extension in (*RUN_BY_EXTENSION, ".zip") else "")


EntrantSpec = ExistingPlayer | BotWithParams | BotFile


def find_entrants(wanted: TournamentFile, *, temporary: bool) -> list[EntrantSpec]:
    """The entrants, in the file's order. A bot file that several patterns match is there once."""
    entrants: list[EntrantSpec] = []
    for spec in wanted.entrants:
        for entrant in _read(spec.strip(), wanted.folder, temporary):
            if entrant not in entrants:
                entrants.append(entrant)
            elif not isinstance(entrant, BotFile):
                raise BadFile(f"{spec!r} is among the entrants twice.")
    uses = Counter([*BUILT_INS, *(entrant.name for entrant in entrants)])
    return [
        replace(e, name=with_digest(e.name, e.label))
        if isinstance(e, BotFile) and uses[e.name] > 1
        else e
        for e in entrants
    ]


def bot_files(entrants: Sequence[EntrantSpec]) -> list[BotFile]:
    return [entrant for entrant in entrants if isinstance(entrant, BotFile)]


def _read(spec: str, folder: Path, temporary: bool) -> Iterator[EntrantSpec]:
    name = spec.lower()
    is_built_in = built_in_called(name, file_exists=os.path.lexists(folder / spec))
    if with_params := _WITH_PARAMS.fullmatch(name):
        yield _with_params(*with_params.groups())
    elif is_built_in or (_NAME.fullmatch(name) and not temporary):
        yield ExistingPlayer(name)
    elif temporary:
        yield from _bot_files(spec, folder)
    else:
        raise BadFile(
            f"{spec!r} is not a player's name. Bot files play only on the temporary server, "
            "so for them leave out --url and KORTBORD_URL."
        )


def _with_params(bot: str, settings: str) -> BotWithParams | ExistingPlayer:
    check_known("built-in bot", bot, BUILT_INS)
    try:
        given = parse_settings(settings.split(",") if settings else [])
        params = clean_settings(f"{bot} parameter", BUILT_INS[bot].params, given)
    except BadOptions as error:
        raise BadFile(f"Bad parameter for {bot}. {error}") from None
    if not given:
        return ExistingPlayer(bot)
    label = f"{bot}:" + ",".join(f"{key}={value}" for key, value in sorted(given.items()))
    return BotWithParams(player_name(label, label), label, bot, params)


def _bot_files(spec: str, folder: Path) -> Iterator[BotFile]:
    pattern = os.path.expanduser(spec.replace("\\", "/"))  # noqa: PTH111 (Path's can raise)
    found = [Path(pattern)]
    if not os.path.lexists(folder / pattern):
        found = _matching(pattern, folder)
    if not found:
        if _NAME.fullmatch(spec.lower()):
            check_known("built-in bot or file", spec.lower(), BUILT_INS)
        raise BadFile(f"No bot file matches {spec!r}, looking from {folder}.")
    for file in found:
        yield BotFile(_name_of(file, folder), str(file), folder / file)


def _matching(pattern: str, folder: Path) -> list[Path]:
    """The pattern's matches, except ignored files and folders that contain other matches."""
    # Unlike Path.glob, this accepts an absolute pattern and skips hidden files.
    matched = map(Path, glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    stated = set(Path(pattern).parts)
    wanted = {path for path in matched if not any(map(is_ignored, set(path.parts) - stated))}
    return sorted(wanted.difference(*(path.parents for path in wanted)))


def _name_of(file: Path, folder: Path) -> str:
    words = file if (folder / file).is_dir() else file.parent / file.stem
    if is_package(folder / file) and len(str(words)) > LONGEST_NAME:
        words = Path(words.name)  # A course platform's long names start with the student's.
    return player_name(str(words), str(file))
