"""The child's side of a Python bot file, run as a script by Python 3.9 or newer.

It imports none of Kortbord's packages, so the bot is free to have a `config.py` or `games.py`.
The first line in is the bot's source and each later one a request. Each line out is a bare legal
move, or an object with `error` or `move`. The first is an object that says which `EXTRAS` the bot
takes, and has any `notes`.

A line in may also be the size of a batch of requests, whose bytes follow it. The last answer to a
batch is always an object, with the `nanoseconds` of each answer.
Requests that are left unanswered come again, without their events.
"""

import importlib
import json
import marshal
import os
import random
import re
import reprlib
import sys
import time
import traceback
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

if TYPE_CHECKING:
    from games.bots.process.choose_function import (
        BINDS_CHOOSE,
        EXTRAS,
        Choose,
        notes_on_defaults,
        takes,
    )
else:  # A script imports from its own folder. The name is then freed for the bot's own use.
    from choose_function import BINDS_CHOOSE, EXTRAS, Choose, notes_on_defaults, takes

    del sys.modules["choose_function"]

LONGEST_TEXT = 20_000
PROVIDED = {*getattr(sys, "stdlib_module_names", ()), "kortbord", "numpy"}
KORTBORD_PACKAGES = ("games", "players")


def main(path: Path, root: Path) -> None:
    """Play the file at `path`. It may import from the folders between it and `root`."""
    requests, replies = take_over_streams()

    def reply(**fields: object) -> None:
        print(json.dumps(fields), file=replies, flush=True)

    try:
        choose = load(path, root, bytes.fromhex(requests.readline().decode()))
    except BaseException as error:
        return reply(error=describe(error) + hidden_modules(path.parent))
    if not callable(choose):
        return reply(error="It defines no function choose(view, legal_moves, rng).")
    reply(notes=notes_on_defaults(choose), **{name: takes(choose, name) for name in EXTRAS})
    histories: dict[str, list[Any]] = {}
    out = replies.fileno()
    for line in requests:
        is_alone = line.startswith(b"{")
        seconds, asked = (
            (0, [json.loads(line.decode())]) if is_alone else read(requests.read(int(line)))
        )
        stop = time.perf_counter_ns() + seconds * 1e9
        extras = [catch_up(histories, request) if "match" in request else {} for request in asked]
        last, nanoseconds = asked[-1], []
        for request, extra in zip(asked, extras):  # noqa: B905 (Python 3.9 has no `strict`)
            legal, began = request["legal_moves"].copy(), time.perf_counter_ns()
            move, error_text = answer(choose, request, extra)
            nanoseconds.append((ended := time.perf_counter_ns()) - began)
            if move in legal and (is_alone or (request is not last and ended <= stop)):
                os.write(out, move.encode() + b"\n")
            elif error_text:
                reply(error=error_text + hidden_modules(path.parent))
                break
            else:
                reply(move=shorten(move), nanoseconds=nanoseconds)
                break
    return None


def read(batch: bytes) -> tuple[float, list[dict[str, Any]]]:
    """For how many seconds to go on to another of the batch's requests, and those requests."""
    seconds, packed = marshal.loads(batch)
    return seconds, list(map(marshal.loads, packed))


def take_over_streams() -> tuple[BinaryIO, TextIO]:
    """Keep the pipes private, so that no print or read of the bot's can upset the exchange."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def load(path: Path, root: Path, source: bytes) -> Any:
    sys.argv = [str(path)]
    with suppress(ValueError):
        sys.path.remove(str(Path(__file__).resolve().parent))
    folders = [folder for folder in path.parents if root in (folder, *folder.parents)]
    import_kortbord_apart(folders)
    sys.meta_path.insert(0, ShadowingGuard(path.parent, source))
    after_standard_library = sys.path.index(os.path.dirname(random.__file__)) + 1  # noqa: PTH120
    sys.path[after_standard_library:after_standard_library] = map(str, folders[1:])
    sys.path.insert(0, str(path.parent))
    # The file is the main module, as when its author ran it, so that pickles and child processes
    # find what it defines. Its name is the one that multiprocessing gives it, so its `if __name__`
    # block does not run.
    module = ModuleType("__mp_main__")
    module.__file__, module.__package__ = str(path), package_name(path.parent, root, source)
    sys.modules.update(__runner__=sys.modules["__main__"])
    sys.modules.update(dict.fromkeys(("__main__", "__mp_main__", "__bot__"), module))
    exec(compile(source, path, "exec"), vars(module))
    return getattr(module, "choose", None)


def package_name(folder: Path, root: Path, source: bytes) -> str:
    """The name under which relative imports find the folder.

    If possible it is the one that absolute imports use, so that no module is loaded twice.
    """
    top = folder
    while top != root and top.name != "src":
        if not is_package(top.parent) and (is_package(top) or top.parent == root):
            break
        top = top.parent
    if top != root and (folder / f"{top.name}.py").exists() and is_used_as_package(top, source):
        sys.path.insert(0, str(top.parent))  # or agent/agent.py would hide the package `agent`
    name = top.name
    spec = name.isidentifier() and name not in sys.modules and find_spec(name)
    if not spec or str(top) not in (spec.submodule_search_locations or ()):
        sys.meta_path.append(PackageAlias(top))
        name = PackageAlias.NAME
    return ".".join([name, *folder.relative_to(top).parts])


def is_used_as_package(folder: Path, source: bytes) -> bool:
    """Whether the source imports one of the package's modules by its absolute name."""
    statement = rf"(?:from|import) {re.escape(folder.name)}(?:\.| import )(\w+)"
    names = re.findall(statement, source.decode(errors="replace"))
    return is_package(folder) and any(PathFinder.find_spec(name, [str(folder)]) for name in names)


def is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


class PackageAlias:
    """Makes a package of a folder that cannot be imported under its own name."""

    NAME = "__bot_package__"

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> Any:
        if name != self.NAME:
            return None
        if is_package(self.folder):
            return spec_from_file_location(name, self.folder / "__init__.py")
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(self.folder)]
        return spec


def import_kortbord_apart(folders: list[Path]) -> None:
    """Let a bot with its own `games` or `players` import `kortbord`, which has those names too.

    Only the modules that the bot has too are forgotten. The library's later imports need the rest.
    """
    if any(PathFinder.find_spec(name, [*map(str, folders)]) for name in KORTBORD_PACKAGES):
        with suppress(ImportError):
            importlib.import_module("kortbord")
            importlib.import_module("games.learning")
        for name in list(sys.modules):
            *parents, last = parts = name.split(".")
            place = [str(folder.joinpath(*parents)) for folder in folders]
            if parts[0] in KORTBORD_PACKAGES and PathFinder.find_spec(last, place):
                del sys.modules[name]


class ShadowingGuard:
    """Keeps another bot in the folder, called `statistics.py` say, from hiding Python's module."""

    def __init__(self, folder: Path, source: bytes) -> None:
        self.folder, self.source, self.path = folder, source, list(sys.path)

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> Any:
        if name in KORTBORD_PACKAGES:  # Kortbord's would win over a folder with no __init__.py.
            return PathFinder.find_spec(name, [str(self.folder)])
        file = self.folder / f"{name}.py"
        if name in PROVIDED and file.is_file() and BINDS_CHOOSE.search(file.read_bytes()):
            borrows = rf"\b{name}\.choose\b|from {name} import .*\bchoose\b"
            if not re.search(borrows.encode(), self.source):
                return PathFinder.find_spec(name, self.path)
        return None


def hidden_modules(folder: Path) -> str:
    """A note on each file of the folder that was imported in place of a module of Python's."""
    return "".join(
        f"\nNote that {name}.py, beside the bot, hides the module {name}."
        for name in sorted(PROVIDED.intersection(sys.modules))
        if getattr(sys.modules[name], "__file__", None) == str(folder / f"{name}.py")
    )


def catch_up(histories: dict[str, list[Any]], request: dict[str, Any]) -> dict[str, list[Any]]:
    """The `history` argument, for a bot that takes one."""
    for match in request.get("forget", ()):
        histories.pop(match, None)
    history = histories.setdefault(request["match"], [])
    history += request["events"]
    return {"history": history.copy()}  # The bot may change its list.


def answer(choose: Choose, request: dict[str, Any], extra: dict[str, Any]) -> tuple[str, str]:
    """A move and an error, of which one is empty."""
    random.seed(request["rng_seed"] + 1)  # A bot that passes `rng` over repeats all the same.
    rng = random.Random(request["rng_seed"])
    if "clock" in request:
        extra["clock"] = request["clock"]
    if "params" in request:
        extra["params"] = request["params"]
    try:
        move = choose(request["view"], request["legal_moves"], rng, **extra)
    except BaseException as error:
        return "", describe(error)
    if not isinstance(move, str):
        return "", f"choose returned {reprlib.repr(move)}, which is not a move's text."
    return move, ""


def describe(error: BaseException) -> str:
    """The traceback, without this file's frames."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    return shorten("".join(traceback.format_exception(type(error), error, frames)).rstrip())


def shorten(text: str) -> str:
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else text[:half] + text[-half:]


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
