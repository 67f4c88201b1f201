"""The registry of games. A new game is one package here and one entry in `GAMES`."""

import copyreg

from games.engine.errors import UnknownGame
from games.engine.game import AnyGame, Game
from games.rules.idiot import IDIOT
from games.rules.lama import LAMA

GAMES: dict[str, AnyGame] = {
    LAMA.name: LAMA,
    IDIOT.name: IDIOT,
}


def get_game(name: str) -> AnyGame:
    try:
        return GAMES[name.lower()]
    except KeyError:
        raise UnknownGame(f"Unknown game {name!r}. The games are: {', '.join(GAMES)}.") from None


def game_choices() -> list[tuple[str, str]]:
    return [(game.name, game.title) for game in GAMES.values()]


# A game is pickled and copied by its name, as its functions cannot all be pickled.
copyreg.pickle(Game, lambda game: (get_game, (game.name,)))
