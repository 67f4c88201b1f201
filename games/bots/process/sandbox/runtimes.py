"""What each language needs in the sandbox, and nothing more."""

import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from games.bots.bot import BadBot
from games.bots.process.launch import JAVA_RUNNER
from games.bots.process.sandbox.limits import MEGABYTE, SandboxFault
from games.bots.process.sandbox.spec import LaunchSpec

LONGEST_COMMAND = 50_000
"""The launcher is given it in one argument, which Linux holds to 128 kB."""
MODULES = ("kortbord", "games", "players", "numpy")
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    # Runtimes would otherwise start a thread, or set aside memory, for each core.
    "GOMAXPROCS": "2",
    "MALLOC_ARENA_MAX": "2",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENSSL_CONF": os.devnull,
    "UV_USE_IO_URING": "0",
}


class Runtime(NamedTuple):
    command: Sequence[str | Path]
    """Takes the place of the first word of the bot's."""
    readable: Iterable[Path] = ()
    listable: Iterable[Path] = ()


def spec_for(
    command: Sequence[str], root: Path, folder: Path, memory_mb: int, spare: Path
) -> LaunchSpec:
    """How to run a command whose own files are below `root`. `spare` is an empty folder."""
    if len(json.dumps(command)) > LONGEST_COMMAND:
        raise BadBot("The command that runs the bot is too long. Has it very many .jar files?")
    program = command[0]
    if program == sys.executable:
        runtime = _python(spare)
    elif program == shutil.which("node"):
        runtime = _node(Path(program).resolve(), memory_mb)
    elif program == shutil.which("java"):
        runtime = _java(Path(program).resolve(), memory_mb)
    elif Path(program).resolve().is_relative_to(root):
        runtime = Runtime([program])
    else:
        raise BadBot(
            "The sandbox runs Python, JavaScript, Java and static Linux programs, "
            f"but not {Path(program).name}."
        )
    readable = [root, *runtime.readable, *_system()]
    return LaunchSpec(
        command=[*map(str, runtime.command), *command[1:]],
        folder=str(folder),
        environment=ENVIRONMENT | {"HOME": str(folder), "PYTHONPATH": str(spare)},
        memory=memory_mb * MEGABYTE,
        readable=[str(path) for path in readable if path.exists()],
        listable=[str(path) for path in runtime.listable],
    )


def _python(spare: Path) -> Runtime:
    """Python with no environment and no installed package. `spare` gets links to those it may use.

    The folder that they are in stays shut, as it may be a checkout with a server's data.
    """
    for module in _modules():
        (spare / module.name).symlink_to(module)
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    standard = Path(sysconfig.get_path("stdlib"))
    own = [path for path in standard.iterdir() if not path.name.endswith("-packages")]
    libraries = list(standard.parent.glob("lib*.so*"))
    return Runtime([python, "-S"], [python, spare, *own, *libraries, *_modules()], [standard])


@cache
def _modules() -> list[Path]:
    paths = []
    for name in MODULES:
        if not (spec := find_spec(name)) or not spec.origin:
            raise SandboxFault(f"The module {name} is not installed.")
        paths.append(
            Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        )
    return [*paths, *paths[-1].parent.glob("numpy.libs")]


def _node(node: Path, memory_mb: int) -> Runtime:
    # Debian keeps parts of Node apart from the program, and conda its libraries beside it.
    parts = [Path("/usr/share/nodejs"), *node.parent.parent.glob("lib/lib*.so*")]
    return Runtime([node, f"--max-old-space-size={memory_mb * 3 // 4}"], [node, *parts])


def _java(java: Path, memory_mb: int) -> Runtime:
    home = java.parent.parent
    if not (home / "lib/modules").is_file():
        raise SandboxFault(f"{java} is not in the bin folder of a JDK.")
    flags = [
        f"-Xmx{memory_mb * 5 // 8}m",
        "-XX:ActiveProcessorCount=1",
        "-XX:+DisableAttachMechanism",
    ]
    return Runtime([java, *flags], [home, JAVA_RUNNER, *_linked_files(home)])


@cache
def _linked_files(home: Path) -> list[Path]:
    """The files that a folder has links to, as Debian keeps Java's settings in /etc."""
    return [path.resolve() for path in home.rglob("*") if path.is_symlink() and path.is_file()]


@cache
def _system() -> list[Path]:
    return [
        *set(_library_folders()),
        *map(Path, ("/etc/ld.so.cache", "/dev/random", "/dev/urandom")),
    ]


def _library_folders() -> Iterator[Path]:
    """Where the system's shared libraries are: with this process's C library and loader."""
    maps = Path("/proc/self/maps").read_text(errors="replace")
    for library in re.findall(r"(?m)/\S*/(?:libc[.-]|ld-)[^/\s]*$", maps):
        yield Path(library).parent
