import itertools

import pytest

from games import rules
from players.common.api.inputs import Input
from tests.own_games.sources import NIM, changed


@pytest.fixture(autouse=True)
def registry():
    """Forget the games that a test loads."""
    games = dict(rules.GAMES)
    yield
    rules.GAMES.clear()
    rules.GAMES.update(games)
    rules.LOCATIONS.clear()


@pytest.fixture
def game_file(tmp_path):
    """Writes a game's file, each time in a new folder."""
    numbers = itertools.count()

    def game_file(replacements=(), source=NIM):
        (folder := tmp_path / f"games-{next(numbers)}").mkdir()
        (folder / "game.py").write_text(changed(source, dict(replacements)))
        return folder / "game.py"

    return game_file


@pytest.fixture
def install(game_file):
    """Gives the server in this process a game, as a restart would."""

    def install(*arguments, **source):
        Input.reader.cache_clear()
        return rules.find_game(game_file(*arguments, **source))

    return install
