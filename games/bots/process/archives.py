"""Unpacking a zip that anybody may have made."""

import errno
import re
import shutil
import stat
import unicodedata
import zlib
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from games.bots.bot import BadBot
from games.bots.process.ignored import (
    ENVIRONMENT_MARK,
    LIBRARY_MARK,
    is_environment_part,
    is_ignored,
    is_npm_command,
)
from games.bots.process.kinds import mark_if_program

MEGABYTE = 1 << 20
MOST_BYTES = 200 * MEGABYTE
MOST_FILES = 5000
LONGEST_LISTING = 4 * MEGABYTE
"""For the list of a zip's files, ignored files included, which is read whole."""
DEEPEST, LONGEST_PATH = 30, 500

_DAMAGED = (BadZipFile, EOFError, NotImplementedError, OverflowError, ValueError, zlib.error)


@dataclass
class Unpacker:
    """Unpacks a package's zips, one inside another too, within one allowance."""

    bytes_used: int = 0
    files_used: int = 0

    def unpack(self, zip_file: Path, folder: Path) -> None:
        """Write its files, and nothing else, below the folder. Raises `BadBot` if it may not be."""
        name = zip_file.name
        if zip_file.stat().st_size > MOST_BYTES:
            raise BadBot(f"{name} is larger than {MOST_BYTES // MEGABYTE} MB.")
        try:
            with _Bounded(zip_file.open("rb", buffering=0)) as file, _open(file) as archive:
                members = _members(archive)
                self._spend(name, members)
                # Members that overlap would have the same bytes inflated again and again.
                if sum(each.compress_size for each in members.values()) > zip_file.stat().st_size:
                    raise BadZipFile("its files overlap")
                for path, member in members.items():
                    _extract(archive, member, folder / path)
        except _DAMAGED as error:
            raise BadBot(f"{name} is not a zip, or is damaged: {error}.") from None
        except (FileExistsError, IsADirectoryError, NotADirectoryError):
            raise BadBot(f"{name} has a file and a folder of the same name.") from None
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            raise BadBot(f"{name} is damaged: a file in it lies before its start.") from None

    def _spend(self, name: str, members: dict[PurePosixPath, ZipInfo]) -> None:
        # No more of a member is ever read than the size that it states.
        self.bytes_used += sum(member.file_size for member in members.values())
        self.files_used += len({*members, *(up for path in members for up in path.parents[:-1])})
        if self.bytes_used > MOST_BYTES:
            raise BadBot(f"{name} unpacks to more than {MOST_BYTES // MEGABYTE} MB.")
        if self.files_used > MOST_FILES:
            raise BadBot(f"{name} holds more than {MOST_FILES:,} files and folders.")


class _Bounded(BufferedReader):
    """A file that refuses a large read, which `ZipFile` makes only for the list of its files."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > LONGEST_LISTING:
            raise BadBot(f"The zip holds more than {MOST_FILES:,} files and folders.")
        return super().read(size)


def _open(file: BufferedReader) -> ZipFile:
    # Neither marks its names: macOS writes UTF-8, and Windows in western Europe code page 850.
    try:
        return ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(file, metadata_encoding="cp850")


def _members(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    """The files that are not ignored, by where they go."""
    # Dropbox starts a zip with an entry for the folder itself, which it calls "/".
    named = {_path_of(member): member for member in archive.infolist() if member.filename != "/"}
    environments = {path.parent for path in named if path.name == ENVIRONMENT_MARK}
    libraries = {path.parent for path in named if path.name == LIBRARY_MARK}
    members = {
        path: member
        for path, member in named.items()
        if path.parts
        and not member.filename.endswith(("/", "\\"))
        and not any(map(is_ignored, path.parts))
        and libraries.isdisjoint(path.parents[:-1])
        and not (_is_link(member) and is_npm_command(path))
        and not any(
            is_environment_part(part.name) and part.parent in environments
            for part in (path, *path.parents)
            if part.name != ENVIRONMENT_MARK  # by which `kept_in` knows the folder
        )
    }
    for path, member in members.items():
        _check(str(path), member)
    return members


def _path_of(member: ZipInfo) -> PurePosixPath:
    name = member.filename.replace("\\", "/")  # as PowerShell writes them
    if name.count("/") > DEEPEST or len(name) > LONGEST_PATH:
        raise BadBot(f"The path {name[:100]!r} in the zip is too long.")
    path = PurePosixPath(unicodedata.normalize("NFC", name))  # macOS writes accents apart.
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", name):
        raise BadBot(f"{name!r} in the zip would land outside the bot's folder.")
    return path


def _is_link(member: ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def _check(name: str, member: ZipInfo) -> None:
    if len(name.encode()) > 255:
        raise BadBot(f"The path {name[:100]!r} in the zip is too long.")
    if _is_link(member):
        raise BadBot(f"{name!r} in the zip is a link. Put the file itself in its place.")
    if member.flag_bits & 1:
        raise BadBot("The zip needs a password. Make it again without one.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others have no bound on memory.
        raise BadBot("The zip uses an unusual compression. Make it again with Deflate.")


def _extract(archive: ZipFile, member: ZipInfo, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, target.open("wb") as file:
        shutil.copyfileobj(packed, file)
    mark_if_program(target)
