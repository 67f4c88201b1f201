"""Which files can be run as bots, and what to do with those that cannot."""

import codecs
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from players.common.platforms import PROGRAM_EXTENSIONS

ENTRY_NAMES = ("bot", "main")
JAVASCRIPT = (".js", ".mjs", ".cjs")
RUN_BY_EXTENSION = (".py", *JAVASCRIPT, ".java", ".jar")
PROGRAM_STARTS = (b"#!", codecs.BOM_UTF8 + b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")
LIBRARIES = {".so", ".dylib", ".o", ".node"}

BUILD_COMMANDS = {
    ".c": "cc -O2 -static -o bot {} -lm",
    ".cc": "c++ -O2 -static -o bot {}",
    ".cpp": "c++ -O2 -static -o bot {}",
    ".cxx": "c++ -O2 -static -o bot {}",
    ".go": "CGO_ENABLED=0 go build -o bot {}",
    ".hs": "ghc -O2 -optl-static -o bot {}",
    ".ipynb": "jupyter nbconvert --to python --output bot {}",
    ".kt": "kotlinc {} -include-runtime -d bot.jar",
    ".rs": "rustc -O -C target-feature=+crt-static -o bot {}",
    ".ts": "npx tsc {}",
}
CPP = (".cc", ".cpp", ".cxx")
HEADERS = (".h", ".hh", ".hpp", ".hxx")
BUILT_TOGETHER = {".c": (".c",), ".go": (".go",), ".kt": (".kt",)} | dict.fromkeys(
    CPP, (".c", *CPP)
)
"""The sources that a build command must list. Other compilers find them from the main file."""
OTHER_ADVICE = {
    ".exe": "is a Windows program. Build it for the system that runs Kortbord.",
    ".class": "is a Java class. Use its .java file, or a .jar.",
    **dict.fromkeys(
        (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz"), "is not a zip. Pack it as one."
    ),
}


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def is_program(file: Path) -> bool:
    """Whether it is a script with a `#!` line or a compiled program, however it is marked."""
    if file.suffix.lower() in PROGRAM_EXTENSIONS:
        return True
    with file.open("rb") as opened:
        return opened.read(8).startswith(PROGRAM_STARTS) and LIBRARIES.isdisjoint(file.suffixes)


def mark_if_program(file: Path) -> None:
    """An upload, or a zip from Windows, cannot say that a file is executable."""
    if is_program(file):
        file.chmod(0o755)


def is_runnable(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() in RUN_BY_EXTENSION or is_program(path))


def named_as_entry(files: Sequence[Path]) -> list[Path]:
    """Those called bot, or else those called main."""
    named = ([file for file in files if file.stem.lower() == stem] for stem in ENTRY_NAMES)
    return next(filter(None, named), [])


def advice_on(file: Path, project: Sequence[Path] = ()) -> str | None:
    """How to make a bot of a file that is not one yet, such as C source, and its project."""
    extension = file.suffix.lower()
    if command := BUILD_COMMANDS.get(extension):
        command = command.format(shlex.join(_build_arguments(file, project)))
        return f"{file.name} must be built first. Run `{command}`, and use what that makes."
    return f"{file.name} {OTHER_ADVICE[extension]}" if extension in OTHER_ADVICE else None


def _build_arguments(file: Path, project: Sequence[Path]) -> list[str]:
    """The folders of headers and the sources, as seen from the folder that holds them all."""
    extensions = BUILT_TOGETHER.get(file.suffix.lower(), ())
    sources = sorted({file, *(each for each in project if each.suffix.lower() in extensions)})
    if ".go" in extensions:  # Each other folder is a package, which the compiler finds itself.
        sources = [each for each in sources if each.parent == file.parent]
    headers = [each for each in project if ".c" in extensions and each.suffix.lower() in HEADERS]
    top = Path(os.path.commonpath([each.parent for each in (*sources, *headers)]))
    folders = {folder for each in headers for folder in each.relative_to(top).parents}
    return [
        *(f"-I{folder.as_posix()}" for folder in sorted(folders) if folders != {Path()}),
        *(each.relative_to(top).as_posix() for each in sources),
    ]
