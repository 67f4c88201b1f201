"""The command that runs a bot."""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from games.bots.bot import BadBot, MissingRuntime
from games.bots.process.choose_function import BINDS_CHOOSE
from games.bots.process.folders import files_in
from games.bots.process.kinds import JAVASCRIPT, RUN_BY_EXTENSION, advice_on, is_program
from games.bots.process.packages import Package
from games.bots.process.settings import find_python
from players.common.platforms import IS_WINDOWS, PROGRAM_EXTENSIONS

RUNNER = Path(__file__).with_name("runner.py")
JAVA_RUNNER = Path(__file__).with_name("JavaRunner.java")
LONGEST_SOURCE = 20 << 20
RUNTIMES = ("node", "java", "javac")
"""The programs that a server is expected to have for bots."""
JAVA_FLAGS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8")


class Program(NamedTuple):
    command: Sequence[str]
    source: bytes | None = None
    """The text of a file with a `choose`. Any other program answers JSON lines."""
    history: bool = True


def program_for(package: Package, python: str | None) -> Program:
    """How to run the package. `python` goes before the one that it names."""
    program = _program(package, sys.executable if package.is_confined else python)
    return program._replace(history=package.manifest.history)


def _program(package: Package, python: str | None) -> Program:
    if package.entry:
        return _file(package, package.entry, (), python)
    first, *arguments = package.manifest.command
    if first in ("python", "python3", "py") and arguments:
        is_module = arguments[0] == "-m" and len(arguments) > 1
        script = _own(
            package, arguments[1].replace(".", "/") + ".py" if is_module else arguments[0]
        )
        if script.is_file() and BINDS_CHOOSE.search(source := script.read_bytes()):
            return _choose_file(package, script, source, python)
        return Program([_python(package, python), "-B", *arguments])
    if (file := _own(package, first)).is_file():
        return _file(package, file, arguments, python)
    return Program([_installed(first, "The command in kortbord.toml"), *arguments])


def _own(package: Package, name: str) -> Path:
    """A path in the package's command. This process reads that file, and is in no sandbox."""
    path = package.folder / name
    if package.is_confined and not (package.root and path.resolve().is_relative_to(package.root)):
        raise BadBot(f"kortbord.toml names {name}, which is outside the bot's folder.")
    return path


def _file(package: Package, file: Path, arguments: Sequence[str], python: str | None) -> Program:
    content, extension = file.read_bytes(), file.suffix.lower()
    # In a package the mark of an executable may have been lost on the way.
    interpreter = _interpreter(content) if package.root or os.access(file, os.X_OK) else []
    goes_by_extension = (package.is_confined or IS_WINDOWS) and extension in RUN_BY_EXTENSION
    if extension == ".py" and (not interpreter or BINDS_CHOOSE.search(content)):
        return _choose_file(package, file, content, python)
    if extension == ".py" and (package.root or IS_WINDOWS) and "python" in interpreter[-1]:
        command = [_python(package, python), "-B", str(file)]
    elif interpreter and not goes_by_extension:
        command = [*_checked(interpreter, file), str(file)]
    elif extension in JAVASCRIPT:
        command = [_installed("node", file.name), str(file)]
    elif extension in (".java", ".jar"):
        command = [_installed("java", file.name), *JAVA_FLAGS, *_java_arguments(package, file)]
    else:
        _check_executable(file, content)
        command = [str(file)]
    return Program([*command, *arguments])


def _choose_file(package: Package, file: Path, source: bytes, python: str | None) -> Program:
    if package.is_confined and len(source) > LONGEST_SOURCE:
        raise BadBot(f"{file.name} is too large to load. Keep data in files of its own.")
    arguments = map(str, (RUNNER, file, _folders_around(package, file)[-1]))
    # -B leaves no __pycache__ in the bot's folder.
    return Program([_python(package, python), "-B", *arguments], source)


def _folders_around(package: Package, file: Path) -> list[Path]:
    """The file's folder, and then each one above it that is the bot's own."""
    above = file.parents[1:]
    return [file.parent, *(up for up in above if package.root and up.is_relative_to(package.root))]


def _python(package: Package, python: str | None) -> str:
    if not python and package.manifest.python:
        return find_python(package.manifest.python, package.home or package.folder)
    return python or sys.executable


def _java_arguments(package: Package, file: Path) -> list[str]:
    if file.suffix.lower() == ".jar":
        return ["-jar", str(file)]
    _installed("javac", file.name)  # Java with no compiler cannot run a source.
    own = list(files_in(package.folder)) if package.root else []
    jars = [str(each) for each in own if each.suffix.lower() == ".jar"]
    # Maven and Gradle keep resources in a folder of that name, and Eclipse among the sources.
    folders = _folders_around(package, file) if package.root else []
    resources = [str(each / "resources") for each in folders if (each / "resources").is_dir()]
    class_path = os.pathsep.join([*resources, *jars, ".", *map(str, folders)])
    return ["-cp", class_path, str(JAVA_RUNNER), str(file), "package" if package.root else "file"]


def _check_executable(file: Path, content: bytes) -> None:
    if not is_program(file) and (advice := advice_on(file)):
        raise BadBot(advice)
    if not os.access(file, os.X_OK):
        raise BadBot(
            f"{file.name} is not a .py, .js, .mjs, .java, .jar or .zip file, and is not "
            "executable. If it is a program, run chmod +x on it."
        )
    if b"\0" not in content[:1000] and file.suffix.lower() not in PROGRAM_EXTENSIONS:
        raise BadBot(f"{file.name} cannot be run. Add a #! line at its top, such as #!/bin/sh.")


def _installed(program: str, needed_by: str) -> str:
    if found := shutil.which(program):
        return found
    where = "installed" if "/" in program else "on the PATH"
    message = f"{needed_by} needs {program}, which is not {where}."
    raise MissingRuntime(message, program) if program in RUNTIMES else BadBot(message)


def _checked(interpreter: list[str], file: Path) -> list[str]:
    match interpreter:
        case ["/usr/bin/env", program] if program.isalnum():
            return [_installed(program, file.name)]
    _installed(interpreter[0], file.name)
    return interpreter


def _interpreter(content: bytes) -> list[str]:
    """The `#!` line, read here because the kernel trips over a byte order mark or a CRLF."""
    found = re.match(rb"#!([^\r\n\0]{1,1000})", content.removeprefix(codecs.BOM_UTF8))
    return os.fsdecode(found[1]).strip().split(maxsplit=1) if found else []
