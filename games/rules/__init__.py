"""The registry of games: those that come with Kortbord, and those that were installed or named."""

import copyreg
import json
import logging
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from games.engine.errors import BadGame, UnknownGame
from games.engine.game import AnyGame, Game
from games.engine.record import Record
from games.rules import idiot, lama, loading
from games.rules.loading import GameLocation

GAMES: dict[str, AnyGame] = {game.name: game for game in (lama.LAMA, idiot.IDIOT)}
LOCATIONS: dict[str, GameLocation] = {}
"""Of the games in `GAMES` that do not come with Kortbord."""

INHERITED = "KORTBORD_GAME_LOCATIONS"
"""The variable that tells a child process, such as a bot's, where its parent's games are."""
BUNDLED = Path(__file__).with_name("locations.json")
"""The same for a starter kit, with paths that are relative to this file."""

logger = logging.getLogger(__name__)


def get_game(name: str, version: int | None = None) -> AnyGame:
    """A game by its name. It never takes the name as a path, so the name may be anybody's text."""
    if (game := GAMES.get(name.lower()) or _load_by_name(name.lower())) is None:
        if version is None:
            raise UnknownGame(f"Unknown game {name!r}. The games are: {', '.join(GAMES)}.")
        raise UnknownGame(f"This needs version {version} of the game {name}, which is missing.")
    if version is not None and version != game.version:
        raise UnknownGame(
            f"This needs version {version} of the game {name}, "
            f"but version {game.version} is installed."
        )
    return game


def find_game(name_or_path: str | os.PathLike[str], folder: Path = Path()) -> AnyGame:
    """A game by its name, or by its path from `folder`. It runs the code at that path."""
    text = os.fspath(name_or_path)
    path = folder / os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown user)
    if text.lower() not in GAMES and loading.is_game_path(path):
        path = path.resolve()
        location = GameLocation(path.parent if path.name == "__init__.py" else path)
        return register(location, replace=True)
    if text.lower().endswith(".py") or Path(text).name != text:
        raise UnknownGame(f"{path} is neither a Python file nor a folder with an __init__.py.")
    return get_game(text)


def game_of_record(record: Record) -> AnyGame:
    return get_game(record["game"], record.get("game_version", 1))


def register(location: GameLocation, *, replace: bool = False) -> AnyGame:
    """Load a game, and add it to `GAMES`. With `replace`, it may take an installed one's name."""
    game = location.load()
    earlier = LOCATIONS.get(game.name)
    if game.name in GAMES and earlier != location and not (replace and earlier):
        owner = earlier.path if earlier else "a game that comes with Kortbord"
        raise BadGame(f"{location.path} is not used, as its name {game.name} belongs to {owner}.")
    GAMES[game.name], LOCATIONS[game.name] = game, location
    return game


@cache
def load_installed_games() -> None:
    """Register every installed game, once. One that fails is reported, and stops no other."""
    locations = [*_inherited().values()]
    if folder := os.environ.get("KORTBORD_GAMES_DIR", "").strip():
        try:
            locations += loading.in_folder(Path(os.path.expanduser(folder)))  # noqa: PTH111
        except OSError as error:
            logger.warning("KORTBORD_GAMES_DIR cannot be %s: %s.", folder, error.strerror)
    for location in [*locations, *loading.entry_points()]:
        try:
            register(location)
        except BadGame as error:
            logger.warning("%s", error)


def locations_as_json(locations: Mapping[str, GameLocation] = LOCATIONS) -> str:
    return json.dumps(locations, default=Path.as_posix)


def child_environment() -> dict[str, str]:
    """The variables with which a child process finds this process's games."""
    return {INHERITED: locations_as_json()} if LOCATIONS else {}


def game_choices() -> list[tuple[str, str]]:
    return [(game.name, game.title) for game in GAMES.values()]


def _load_by_name(name: str) -> AnyGame | None:
    """Load no more than is needed, since a bot may not be able to import every game."""
    if location := _inherited().get(name):
        return register(location)
    load_installed_games()
    return GAMES.get(name)


@cache
def _inherited() -> dict[str, GameLocation]:
    listed = BUNDLED.read_text() if BUNDLED.exists() else os.environ.get(INHERITED, "{}")
    return {
        name: GameLocation((BUNDLED.parent / path).resolve(), *rest)
        for name, (path, *rest) in json.loads(listed).items()
    }


def _unpickle(name: str, location: GameLocation | None) -> AnyGame:
    return register(location, replace=True) if location else get_game(name)


# A game is pickled and copied by reference, as its functions cannot all be pickled.
copyreg.pickle(Game, lambda game: (_unpickle, (game.name, LOCATIONS.get(game.name))))
