"""Which script and style sheet draw a game's table."""

from pathlib import Path

from games.engine.game import AnyGame
from games.rules import GAMES


def drawing_folders() -> list[tuple[str, Path]]:
    """The games' own drawings, each with its place among the static files."""
    return [(_prefix(game), game.drawing) for game in GAMES.values() if game.drawing]


def drawing_of(game: AnyGame) -> dict[str, str]:
    """The static paths of the game's own, or of the plain ones."""
    paths = {kind: f"games/plain/table.{kind}" for kind in ("js", "css")}
    for kind in paths:
        if game.drawing and (game.drawing / f"table.{kind}").is_file():
            paths[kind] = f"{_prefix(game)}/table.{kind}"
    return paths


def _prefix(game: AnyGame) -> str:
    return f"games/{game.name}-drawing"
