"""The files that make up a bot: listing them, their digest, and a private copy."""

import hashlib
import os
import shutil
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from games.bots.bot import BadBot
from games.bots.process.ignored import (
    ENVIRONMENT_MARK,
    LIBRARY_MARK,
    is_environment_part,
    is_ignored,
    is_npm_command,
)
from games.bots.process.kinds import is_runnable, mark_if_program


def kept_in(folder: Path) -> list[Path]:
    """What is directly in it, but for ignored files, Python's environments and a kit's library."""
    paths = [path for path in sorted(folder.iterdir()) if not is_ignored(path.name)]
    paths = [path for path in paths if not (path.is_dir() and (path / LIBRARY_MARK).exists())]
    if _is_environment(folder):
        paths = [path for path in paths if not is_environment_part(path.name)]
    return [path for path in paths if not _is_environment(path) or _holds_a_project(path)]


def files_in(folder: Path) -> Iterator[Path]:
    """Its files and links at every depth, but for ignored files. No link is followed."""
    for path in kept_in(folder):
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir():
            yield from files_in(path)


def links_in(folder: Path) -> list[Path]:
    return [file for file in files_in(folder) if file.is_symlink()]


def refuse_links(folder: Path) -> None:
    """Raise `BadBot` for any link but npm's, which the caller must leave out."""
    for link in links_in(folder):
        if not is_npm_command(link):
            raise BadBot(f"{link.relative_to(folder)} is a link. Put the file itself in its place.")


def digest_of(path: Path) -> str:
    """The SHA-256 of a file, or of a folder's file names and their digests."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    listing = sorted(
        os.fsencode(f"{_name(file, path)}\0{_content(file)}\0") for file in files_in(path)
    )
    return hashlib.sha256(b"".join(listing)).hexdigest()


def copy_folder(folder: Path, target: Path) -> None:
    """Copy what the digest covers. A link stays a link, to what it led to."""
    for file in files_in(folder):
        copy = target / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if file.is_symlink():
            leads_to = Path(os.path.realpath(file))
            inside = leads_to.is_relative_to(folder.resolve())
            copy.symlink_to(file.readlink() if inside else leads_to)
        else:
            shutil.copy(file, copy)
            mark_if_program(copy)


def _is_environment(path: Path) -> bool:
    return path.is_dir() and (path / ENVIRONMENT_MARK).exists()


def _holds_a_project(environment: Path) -> bool:
    return not environment.is_symlink() and any(map(is_runnable, files_in(environment)))


def _name(file: Path, folder: Path) -> str:
    return unicodedata.normalize("NFC", file.relative_to(folder).as_posix())


def _content(file: Path) -> str:
    return digest_of(file) if file.is_file() else "a link to a folder, or to nothing"
