"""What editors, systems and tools leave in a folder, and is no part of a bot."""

import fnmatch
import re
from pathlib import PurePath

PATTERNS = (
    *("__MACOSX", ".DS_Store", "._*", "Icon\r", "Thumbs.db", "desktop.ini"),
    *("*~", "#*#", ".#*", "~$*", ".*.sw?", "*.bak", ".idea", ".vscode", ".ipynb_checkpoints"),
    *(".git", ".hg", ".svn", ".venv", "venv", "__pycache__", ".*_cache"),
)
ENVIRONMENT_MARK = "pyvenv.cfg"
"""The file that makes a folder one of Python's virtual environments."""
LIBRARY_MARK = "kortbord-library.txt"
"""The file that marks the starter kit's copy of the library. A server gives a bot its own."""
_ENVIRONMENT_PARTS = {
    *(ENVIRONMENT_MARK, ".gitignore", ".lock", "CACHEDIR.TAG"),
    *("bin", "lib", "lib64", "include", "etc", "man", "share"),
    *("Scripts", "Lib", "Include"),
}
_ANY = re.compile("|".join(map(fnmatch.translate, PATTERNS)), re.IGNORECASE)


def is_ignored(name: str) -> bool:
    return bool(_ANY.match(name))


def is_environment_part(name: str) -> bool:
    """Whether a virtual environment has this at its top. Anything else there is its user's."""
    return name in _ENVIRONMENT_PARTS


def is_npm_command(link: PurePath) -> bool:
    """Whether it is one of the links that npm makes to its packages' commands."""
    return link.parts[-3:-1] == ("node_modules", ".bin")
