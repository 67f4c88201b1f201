"""What editors, systems and tools leave in a folder, and is no part of a bot."""

import fnmatch
import re

PATTERNS = (
    *("__MACOSX", ".DS_Store", "._*", "Icon\r", "Thumbs.db", "desktop.ini"),
    *("*~", "#*#", ".#*", "~$*", ".*.sw?", "*.bak", ".idea", ".vscode", ".ipynb_checkpoints"),
    *(".git", ".hg", ".svn", ".venv", "venv", "__pycache__", ".*_cache"),
)
ENVIRONMENT_MARK = "pyvenv.cfg"
_ANY = re.compile("|".join(map(fnmatch.translate, PATTERNS)), re.IGNORECASE)


def is_ignored(name: str) -> bool:
    return bool(_ANY.match(name))
