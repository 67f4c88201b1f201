"""Finding what to run in a bot's file, folder or zip."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from games.bots.bot import BadBot, BotFailure
from games.bots.process.archives import Unpacker
from games.bots.process.folders import copy_folder, digest_of, files_in, links_in, refuse_links
from games.bots.process.kinds import advice_on, is_runnable, is_zip, mark_if_program, named_as_entry
from games.bots.process.manifest import MANIFEST, Manifest, manifest_beside, read_manifest
from games.bots.process.projects import (
    contents_of,
    entry_below,
    likely_entries,
    project_around,
    sources_in,
)
from players.common.scratch import scratch_folder

MOST_ZIPS = 8
MOST_LISTED = 12


class FileChanged(BadBot, BotFailure):
    """The bot's content is not the one that was asked for."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The file {name} has changed since this player was tied to it.")


@dataclass(frozen=True, kw_only=True)
class Package:
    folder: Path
    """Where the bot runs."""
    entry: Path | None = None
    """The file to run, unless the manifest has a `command`."""
    manifest: Manifest = field(default_factory=Manifest)
    root: Path | None = None
    """The folder that is all its own. A lone file has none."""
    home: Path | None = None
    """What `folder` is a copy of. An environment for Python is not copied."""
    is_confined: bool = False
    """It is for the sandbox: a copy with no links, which may name nothing outside itself."""


def is_package(path: Path) -> bool:
    return path.is_dir() or is_zip(path)


@contextmanager
def opened(path: Path, digest: str | None = None) -> Iterator[Package]:
    """The bot at this path, ready to run. Raises `BadBot` if it is none.

    A folder that must have a digest runs from a copy, which neither it nor its author can change.
    """
    if not is_package(path):
        file = path.resolve()  # A linked bot runs where it lives, among its own files.
        yield Package(folder=file.parent, entry=file, manifest=manifest_beside(file))
        return
    with ExitStack() as stack:
        place = original = path.resolve()
        if path.is_dir() and digest:
            place = stack.enter_context(scratch_folder())
            copy_folder(original, place)
        if digest and digest_of(place) != digest:
            raise FileChanged(path.name)
        package = _search(path.name, place, stack)
        if package.root == place:
            package = replace(package, home=original / package.folder.relative_to(place))
        yield package


@contextmanager
def confined(path: Path, digest: str | None = None) -> Iterator[Package]:
    """A copy of the bot for the sandbox. A lone file is taken out of its folder."""
    if path.is_dir():
        refuse_links(path)
    if is_package(path):
        with opened(path, digest or digest_of(path)) as package:
            for link in links_in(package.root or package.folder):
                link.unlink()
            yield replace(package, is_confined=True)
        return
    with scratch_folder() as folder:
        file = Path(shutil.copyfile(path, folder / path.resolve().name))
        if digest and digest_of(file) != digest:
            raise FileChanged(path.name)
        mark_if_program(file)
        yield Package(folder=folder, entry=file, root=folder, is_confined=True)


def _search(name: str, place: Path, stack: ExitStack) -> Package:
    """Look into each single folder or zip, until there is something to run."""
    unpacker, root, zips = Unpacker(), place, 0
    while place.is_dir() or (zips := zips + 1) <= MOST_ZIPS:
        if not place.is_dir():
            root = stack.enter_context(scratch_folder())
            unpacker.unpack(place, root)
            place = root
        manifest, contents = read_manifest(place), contents_of(place)
        if manifest.command:
            return Package(folder=place, manifest=manifest, root=root)
        runnable = [path for path in contents if is_runnable(path)]
        inner = [path for path in contents if is_package(path) and not path.is_symlink()]
        inner = [path for path in inner if (path / MANIFEST).is_file()] or inner
        unbuilt = any(map(advice_on, named_as_entry(contents)))
        if len(inner) == 1 and not (runnable or unbuilt):
            place = inner[0]
            continue
        entries, top = likely_entries(runnable), project_around(place, root)
        if not (entries or unbuilt) and (entry := entry_below(top)):
            return Package(folder=top, entry=entry, manifest=read_manifest(top), root=root)
        if not runnable:
            break
        entry = _only_one(name, entries or runnable)
        return Package(folder=place, entry=entry, manifest=manifest, root=root)
    raise BadBot(_nothing_to_run(name, root if place.is_dir() else place))


def _only_one(name: str, candidates: Sequence[Path]) -> Path:
    if len(candidates) > 1:
        names = _listed(file.name for file in candidates)
        raise BadBot(
            f"{name} has several files that could be the bot: {names}. "
            f'Call just one of them bot, or name it in {MANIFEST}: command = "FILE".'
        )
    return candidates[0]


def _nothing_to_run(name: str, place: Path) -> str:
    files = list(files_in(place)) if place.is_dir() else []
    if not files:
        return f"{name} is empty." if place.is_dir() else f"{name} has too many zips within zips."
    runnable = [file for file in files if is_runnable(file) or is_zip(file)]
    sources = list(sources_in(place))
    unbuilt = [file for file in sources or files if advice_on(file)]
    main = next(iter(named_as_entry(unbuilt) or unbuilt), None)
    if main and not runnable and (advice := advice_on(main, sources)):
        return advice
    return (
        f"{name} has no bot.py, bot.js, Bot.java or other program at its top. It has: "
        f"{_listed(str(file.relative_to(place)) for file in runnable or files)}. "
        f'Move the bot to the top, or name it in {MANIFEST}: command = "FILE".'
    )


def _listed(names: Iterator[str]) -> str:
    found = list(names)
    more = len(found) - MOST_LISTED
    return ", ".join(found[:MOST_LISTED]) + (f" and {more} more" if more > 0 else "")
