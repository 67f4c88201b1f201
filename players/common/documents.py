"""Reading a TOML or JSON file, tolerating differences between editors."""

import json
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from players.common.text import as_text

# Matches what `_tidy` corrects. Strings and comments are matched too, so that they stay unchanged.
_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*'''
    r"|\b(?P<boolean>true|false)\b|(?P<odd_space>[^\S\n\t ])",
    re.IGNORECASE | re.DOTALL,
)


class BadFile(Exception):
    """A file that cannot be used. The message can be shown to a user."""


def read_document(path: Path) -> dict[str, Any]:
    """The file's content, with its keys in lower case at every depth."""
    text = _TOKEN.sub(_tidy, _read_text(path))
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    try:
        document = json.loads(text, object_pairs_hook=_table) if is_json else tomllib.loads(text)
        if not isinstance(document, dict):
            raise BadFile("It must hold one JSON object.")
        return _table(document.items())
    except (ValueError, RecursionError) as error:
        raise BadFile(f"It is not valid {'JSON' if is_json else 'TOML'}: {error}.") from None


def _read_text(path: Path) -> str:
    try:
        with as_text(path.open("rb")) as file:
            return file.read()
    except OSError as error:
        raise BadFile(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadFile(f"Line {line} is not Unicode text. Save the file as UTF-8.") from None


def _tidy(token: re.Match[str]) -> str:
    """Lower-case a boolean such as `True`, and replace no-break spaces pasted from a web page."""
    if token["odd_space"]:
        return " "
    return token[0].lower() if token["boolean"] else token[0]


def _table(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for written, value in pairs:
        if (key := written.strip().lower()) in table:
            raise BadFile(f"{key!r} is given twice.")
        table[key] = _table(value.items()) if isinstance(value, dict) else value
    return table
