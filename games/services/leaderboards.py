"""A game's leaderboard, which stays after the game has been removed."""

from games.rules import GAMES
from players.common.refusals import NotFound
from players.services import ratings


def check_exists(game: str) -> None:
    if game not in GAMES and not (game.isprintable() and ratings.ranked(game).exists()):
        raise NotFound(f"Unknown game {game!r}. The games are: {', '.join(GAMES)}.")


def heading(game: str) -> dict[str, str]:
    """What a page shows of the game."""
    return {"name": game, "title": GAMES[game].title if game in GAMES else game}
