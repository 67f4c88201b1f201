"""What a tournament file asks for, checked as far as it can be without a server."""

import json
import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from games.engine.errors import EngineError
from games.engine.options import Option, Options, clean_options
from games.rules import GAMES, find_game
from games.rules.loading import is_game_path
from players.common.documents import BadFile, read_document
from tournaments.formats import FORMATS


class Kind(NamedTuple):
    types: tuple[type, ...]
    description: str


TEXT = Kind((str, int), "text in quotes")
COUNT = Kind((int,), "a whole number")
SECONDS = Kind((int, float), "a number of seconds")
FLAG = Kind((bool,), "true or false")

KEYS = {
    "name": TEXT,
    "game": TEXT,
    "options": Kind((dict,), "a table of the game's options"),
    "format": TEXT,
    "seats": COUNT,
    "rotations": COUNT,
    "rounds": COUNT,
    "deals": TEXT,
    "entrants": Kind((list,), "a list"),
    "open_entry": FLAG,
    "move_seconds": SECONDS,
    "match_seconds": SECONDS,
    "seed": TEXT,
    "rated": FLAG,
    "enter_invitable": FLAG,
    "entry_seconds": SECONDS,
}
REQUIRED = ("name", "game", "format", "seats")
CHOICES: dict[str, Collection[str]] = {
    "format": FORMATS,
    "deals": ("fresh", "duplicate"),
}


@dataclass(frozen=True)
class TournamentFile:
    fields: dict[str, Any]
    """The body of `POST /tournaments/`, but for its entrants."""
    entrants: list[str]
    folder: Path
    enter_invitable: bool
    entry_seconds: float


def read_tournament_file(path: Path, *, has_server: bool = False) -> TournamentFile:
    """With `has_server`, a game that is not known here is left for that server to check."""
    document = read_document(path)
    for key in document:
        check_known("key", key, KEYS)
    fields = {key: _clean(key, value) for key, value in document.items() if value is not None}
    options = fields.get("options", {})
    if misplaced := [key for key in options if key in KEYS]:
        raise BadFile(f"{misplaced[0]!r} is not an option of the game. Move it above the options.")
    if missing := [key for key in REQUIRED if key not in fields]:
        raise BadFile(f"It must also give: {', '.join(missing)}.")
    try:
        _check_game(fields, path.absolute().parent, has_server)
    except EngineError as error:
        raise BadFile(str(error)) from None
    if fields.get("entry_seconds") and not fields.get("open_entry"):
        raise BadFile("entry_seconds needs open_entry = true, or nobody could enter meanwhile.")
    return TournamentFile(
        entrants=fields.pop("entrants", []),
        enter_invitable=fields.pop("enter_invitable", False),
        entry_seconds=fields.pop("entry_seconds", 0),
        fields=fields,
        folder=path.absolute().parent,
    )


def _check_game(fields: dict[str, Any], folder: Path, has_server: bool) -> None:
    """Replace the game's path with its name, and complete the options."""
    name = fields["game"] = fields["game"].strip().replace("\\", "/")
    if re.fullmatch(r"[\w-]+", name) and not is_game_path(folder / name):
        if has_server and name.lower() not in GAMES:
            return
        check_known("game", name.lower(), GAMES)
    game = find_game(name, folder)
    game.check_seats(fields["seats"])
    options = clean_settings("option", game.options, fields.get("options", {}))
    fields |= {"game": game.name, "options": options}


def clean_settings(noun: str, known: Sequence[Option], given: Mapping[str, object]) -> Options:
    for name in given:
        check_known(noun, name, [option.name for option in known])
    return clean_options(known, {name: _as_meant(value) for name, value in given.items()})


def check_known(noun: str, word: str, known: Collection[str]) -> None:
    if word in known:
        return
    if nearest := get_close_matches(word[:100], known, n=1):
        raise BadFile(f"Unknown {noun} {word!r}. Did you mean {nearest[0]!r}?")
    raise BadFile(f"Unknown {noun} {word!r}. The known ones are: {', '.join(known) or 'none'}.")


def _as_meant(value: object) -> object:
    """Read a number or a flag that is in quotes as itself, and 2.0 as 2."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value.lower())
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _clean(key: str, value: Any) -> Any:
    kind = KEYS[key]
    if kind in (COUNT, SECONDS, FLAG):
        value = _as_meant(value)
    if type(value) not in kind.types or (kind is SECONDS and not 0 <= value < math.inf):
        raise BadFile(f"{key} must be {kind.description}, not {value!r}.")
    if key == "entrants" and not all(isinstance(spec, str) and spec.strip() for spec in value):
        raise BadFile("Each of the entrants must be a name or a path, in quotes.")
    if key in CHOICES:
        value = str(value).strip().lower()
        check_known(key, value, CHOICES[key])
    return str(value) if kind is TEXT else value
