"""What each language needs in the sandbox, and nothing more."""

import json
import os
import re
import shutil
import subprocess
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
from games.bots.process.settings import BotSettings
from games.rules import GAMES, LOCATIONS, child_environment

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
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # or scikit-learn would warn that it cannot start processes
    "OPENSSL_CONF": os.devnull,
    "UV_USE_IO_URING": "0",
}
SYSTEM_FILES = (
    *("/etc/ld.so.cache", "/dev/random", "/dev/urandom"),
    *("/usr/lib/locale", "/usr/share/zoneinfo"),
)
JAVA_POLICY = Path("/etc/crypto-policies/back-ends/java.config")
"""Red Hat's and Fedora's JDKs read this with their own security settings."""
PRINT_MAPS = "fs.readFileSync('/proc/self/maps', 'latin1')"


class Runtime(NamedTuple):
    command: Sequence[str | Path]
    """Takes the place of the first word of the bot's."""
    readable: Iterable[Path] = ()
    listable: Iterable[Path] = ()
    reserved: int = 0
    """Bytes that count towards the kernel's limit on memory although they are not in use."""


def spec_for(
    command: Sequence[str], root: Path, folder: Path, settings: BotSettings, spare: Path
) -> LaunchSpec:
    """How to run a command whose own files are below `root`. `spare` is an empty folder."""
    if len(json.dumps(command)) > LONGEST_COMMAND:
        raise BadBot("The command that runs the bot is too long. Has it very many .jar files?")
    program, memory_mb = command[0], settings.memory_mb
    if program == sys.executable:
        runtime = _python(spare, settings.packages)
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
        environment=ENVIRONMENT | child_environment() | {"HOME": str(folder)},
        memory=memory_mb * MEGABYTE + runtime.reserved,
        readable=[str(path) for path in readable if path.exists()],
        listable=[str(path) for path in runtime.listable],
    )


def _python(spare: Path, packages: Path | None) -> Runtime:
    """Python in a virtual environment at `spare`, which has links to the packages that it may use.

    The folder that Kortbord's own are in stays shut, as it may be a checkout with a server's data.
    """
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    (spare / "pyvenv.cfg").write_text(
        f"home = {python.parent}\ninclude-system-site-packages = false"
    )
    (spare / "bin").mkdir()
    (spare / "bin/python").symlink_to(python)
    (site := Path(sysconfig.get_path("purelib", "venv", {"base": str(spare)}))).mkdir(parents=True)
    # The operator's numpy replaces Kortbord's, as the other packages were chosen to work with it.
    importable = [*_modules(), *(packages.iterdir() if packages else ())]
    for name, path in {path.name: path for path in importable}.items():
        (site / name).symlink_to(path)
    standard = Path(sysconfig.get_path("stdlib"))
    own = [path for path in standard.iterdir() if not path.name.endswith("-packages")]
    libraries = standard.parent.glob("lib*.so*")
    games = [path for name, each in LOCATIONS.items() for path in each.files_of(GAMES[name])]
    readable = [python, spare, *own, *libraries, *_modules(), *games, *filter(None, [packages])]
    return Runtime([spare / "bin/python"], readable, [standard])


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
    flag = f"--max-old-space-size={memory_mb * 3 // 4}"
    return Runtime([node, flag], [node, *parts], reserved=_code_range(node))


@cache
def _code_range(node: Path) -> int:
    """The bytes that this Node reserves for compiled code. Node 24 always takes 512 MB."""
    run = subprocess.run([node, "--print", PRINT_MAPS], env=ENVIRONMENT, capture_output=True)
    if run.returncode:
        raise SandboxFault(f"{node} does not start. {run.stderr.decode(errors='replace')}")
    ranges = re.findall(rb"(?m)^(\w+)-(\w+) rwxp", run.stdout)
    return sum(int(end, 16) - int(start, 16) for start, end in ranges)


def _java(java: Path, memory_mb: int) -> Runtime:
    home = java.parent.parent
    if not (home / "lib/modules").is_file():
        raise SandboxFault(f"{java} is not in the bin folder of a JDK.")
    flags = [
        f"-Xmx{memory_mb * 5 // 8}m",
        "-XX:ActiveProcessorCount=1",
        "-XX:+DisableAttachMechanism",
    ]
    libraries = home.parent.glob("lib*.so*")  # where conda keeps them
    return Runtime([java, *flags], [home, JAVA_RUNNER, JAVA_POLICY, *libraries, *_linked(home)])


@cache
def _linked(home: Path) -> set[Path]:
    """The files and folders outside a JDK to which its libraries and settings are links.

    Debian links single files into /etc. Red Hat and Arch link folders, which have links again.
    """
    found: set[Path] = set()
    waiting = [home / "conf", home / "lib"]
    while waiting:
        place = waiting.pop()
        for link in filter(Path.is_symlink, [place, *place.rglob("*")]):
            target = Path(os.path.realpath(link))
            if not (target in found or target.is_relative_to(home) or home.is_relative_to(target)):
                found.add(target)
                waiting.append(target)
    return found


@cache
def _system() -> list[Path]:
    return [*set(_library_folders()), *map(Path, SYSTEM_FILES)]


def _library_folders() -> Iterator[Path]:
    """Where the system's shared libraries are: with this process's C library and loader."""
    maps = Path("/proc/self/maps").read_text(errors="replace")
    # An upgrade replaces the files of a process that is running.
    for library in re.findall(r"(?m)(/\S*/(?:libc[.-]|ld-)[^/\s]*)(?: \(deleted\))?$", maps):
        yield Path(library).parent
