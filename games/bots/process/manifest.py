"""`kortbord.toml`, in which a bot says how it is run."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from games.bots.bot import BadBot
from players.common.documents import BadFile, read_document

MANIFEST = "kortbord.toml"
MOST_BYTES = 4000
"""Some TOML takes the square of its length to read."""


class Manifest(NamedTuple):
    command: Sequence[str] = ()
    python: str | None = None
    history: bool = True
    """Whether a program is sent the events."""
    interleave: bool = True
    """Whether a Python bot may be given several matches at once, to play them sooner."""


def read_manifest(folder: Path) -> Manifest:
    file = folder / MANIFEST
    if not file.is_file():
        return Manifest()
    try:
        if file.stat().st_size > MOST_BYTES:
            raise BadFile(f"It is larger than {MOST_BYTES:,} bytes.")
        stated = read_document(file)
        if unknown := sorted(stated.keys() - Manifest._fields):
            known = ", ".join(sorted(Manifest._fields))
            raise BadFile(f"Unknown key {unknown[0]!r}. The known ones are: {known}.")
        if "python" in stated and not _is_text(stated["python"]):
            raise BadFile("python must be a path, in quotes.")
        for switch in ("history", "interleave"):
            if not isinstance(stated.get(switch, True), bool):
                raise BadFile(f"{switch} must be true or false.")
        command = _words(stated["command"], folder) if "command" in stated else ()
    except (BadFile, ValueError) as error:
        raise BadBot(f"{MANIFEST}: {error}") from None
    return Manifest(**stated)._replace(command=command)


def manifest_beside(file: Path) -> Manifest:
    """A lone file's. A tournament's file may lie beside it, and happen to have this name."""
    with suppress(BadFile):
        if {"game", "format"} <= read_document(file.with_name(MANIFEST)).keys():
            return Manifest()
    return read_manifest(file.parent)


def _words(command: object, folder: Path) -> list[str]:
    if isinstance(command, str) and _is_text(command):
        is_file = any(file.name == command for file in folder.iterdir())  # spaces and all
        command = [command] if is_file else shlex.split(command)
    if not (isinstance(command, list) and command and all(map(_is_text, command))):
        raise BadFile("command must be text in quotes, or a list of words.")
    return command


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and bool(value.strip())
