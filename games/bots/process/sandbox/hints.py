"""Explaining which rule of the sandbox lies behind an error in a bot's own language."""

import os
import re
from pathlib import Path

from games.bots.process.folders import files_in
from games.bots.process.kinds import JAVASCRIPT
from games.bots.process.sandbox.limits import OPEN_FILES
from games.bots.process.sandbox.python_packages import offered_packages
from games.bots.process.settings import BotSettings

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|out of memory|allocation.{0,80} failed|cannot allocate|bad_alloc", re.IGNORECASE
)
_NO_PYTHON_MODULE = "No module named"
_NOT_FOUND = re.compile(r"No such file|NoSuchFile|not found|Cannot find module", re.IGNORECASE)
_IN_MEMORY = "Keep the data in memory, or make the file beforehand and hand it in with the bot."
_HINTS = {
    "Too many open files|EMFILE": f"A bot may have {OPEN_FILES} open files in the sandbox.",
    "Permission denied|not permitted|AccessDenied|EACCES|EPERM|gaierror": (
        "In the sandbox a bot may read its own files and write none. "
        "It has no network, and can start no process."
    ),
    "No usable temporary directory|createTemp(File|Directory)|mkdtemp": (
        f"In the sandbox a bot cannot write files, not even temporary ones. {_IN_MEMORY}"
    ),
    "readonly database|unable to open database": (
        "In the sandbox a bot cannot write files, so SQLite can only read a database that was "
        "handed in. If that is in WAL mode, open it as 'file:NAME?immutable=1' with uri=True."
    ),
    "unsupported locale setting": "This server does not have that locale. Use C.UTF-8.",
    r"\AThe bot exited with status 0": (
        "In the sandbox a bot must go on reading requests after a move."
    ),
    "Cannot find (module|package)": (
        "In the sandbox a bot has Node's own modules and the files of its folder or zip, which may "
        "include node_modules. A lone file has nothing beside it."
    ),
    r"error: package \S+ does not exist": (
        "Kortbord does not run Maven or Gradle. Put the .jar file of each library in the bot's "
        "folder or zip."
    ),
}


def hints_on(reason: str, root: Path, folder: Path, settings: BotSettings) -> list[str]:
    """The hints for a failure of a bot that has the files below `root` and runs in `folder`."""
    error = reason.partition("\nThe last that it printed:")[0]
    if "Traceback" in error:
        reason = error  # What it printed before may be a package's harmless warnings.
    hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, reason)]
    if _OUT_OF_MEMORY.search(reason):
        hints.append(f"A bot may use {settings.memory_mb} MB of memory in the sandbox.")
    if _NO_PYTHON_MODULE in reason:
        packages = ", ".join(offered_packages(settings.packages))
        hints.append(
            f"In the sandbox a bot has Python's standard library, kortbord, {packages} and the "
            "files of its own folder or zip. A lone file has nothing beside it."
        )
    if path := _intended_path(reason, root, folder):
        hints.append(
            f"The bot has this file at {path}. Write the path exactly like that. Linux tells upper "
            "case from lower case, and separates folders with /."
        )
    return hints


def _intended_path(reason: str, root: Path, folder: Path) -> str | None:
    """The path of a file that the bot has, but has looked for under another spelling."""
    errors = "\n".join(filter(_NOT_FOUND.search, reason.splitlines()))
    lower_case = errors.lower()
    for file in files_in(root) if errors else ():
        # Node's require() may leave out the extension.
        is_module = file.suffix in JAVASCRIPT and f"/{file.stem.lower()}'" in lower_case
        named = file.with_suffix("") if is_module else file
        if named.name.lower() not in lower_case or "node_modules" in file.parts:
            continue
        path = os.path.relpath(named, folder)
        whole_name = rf"(?<![\w.-]){re.escape(named.name.lower())}(?![\w.-])"
        if re.search(whole_name, lower_case) and (named.name if is_module else path) not in errors:
            return os.path.relpath(file, folder)
    return None
