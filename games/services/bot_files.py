"""The operator's bots, in `KORTBORD_BOTS_DIR`. Those in a folder `@NAME` are that account's."""

import os
from pathlib import Path

from django.conf import settings

from games.bots.process.ignored import is_ignored
from games.bots.process.kinds import RUN_BY_EXTENSION
from games.bots.process.packages import is_package
from players.models import Account


def open_to(account: Account | None) -> dict[str, Path]:
    """The bots that an account may use, by name. Its own override the shared ones."""
    return _bots_in(settings.BOTS_DIR) | kept_for(account)


def kept_for(account: Account | None) -> dict[str, Path]:
    if not (account and settings.BOTS_DIR):
        return {}
    own = (path for path in settings.BOTS_DIR.iterdir() if _is_an_accounts(path))
    wanted = f"@{account.username}".lower()
    return _bots_in(next((folder for folder in own if folder.name.lower() == wanted), None))


def called(name: str, files: dict[str, Path]) -> list[Path]:
    """The bots that a name could mean, with or without its extension. It is not used as a path."""
    alike = [f for f in files.values() if name.lower() in (f.name.lower(), f.stem.lower())]
    # Prefer a Python file or an executable to a data or source file of the same name.
    plain = [f for f in alike if f.is_file() and (f.suffix == ".py" or os.access(f, os.X_OK))]
    if name in files and (files[name].is_file() or len(plain) != 1):
        return [files[name]]
    return plain or alike


def _bots_in(folder: Path | None) -> dict[str, Path]:
    return {path.name: path for path in sorted(folder.iterdir() if folder else ()) if _is_bot(path)}


def _is_bot(path: Path) -> bool:
    if path.name.startswith((".", "_")) or is_ignored(path.name) or _is_an_accounts(path):
        return False
    needs_no_execute_bit = is_package(path) or path.suffix.lower() in RUN_BY_EXTENSION
    return os.access(path, os.R_OK if needs_no_execute_bit else os.R_OK | os.X_OK)


def _is_an_accounts(path: Path) -> bool:
    return path.name.startswith("@") and path.is_dir()
