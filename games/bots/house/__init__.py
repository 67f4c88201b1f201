"""The bots that come with Kortbord. Each is also a house player on every server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec

from games.bots.bot import BadBot, Bot
from games.bots.house.careful import careful_bot
from games.bots.house.learned import LearnedBot
from games.bots.house.search import SearchBot
from games.bots.house.simple import greedy_bot, random_bot
from games.engine.game import AnyGame
from games.engine.options import NumberOption, Option, clean_options


@dataclass(frozen=True)
class BuiltIn:
    description: str
    factory: Callable[..., Bot]
    """Takes the parameters as keywords."""
    params: tuple[Option, ...] = ()
    yields_to_files: bool = False
    """For one that came after people could have given its name to a bot of their own."""
    needs: str = ""
    """The field that a game must have, or this bot would only repeat another's moves."""

    def plays(self, game: AnyGame) -> bool:
        if self.needs == "strategy":
            return game.has_strategy
        return not self.needs or getattr(game, self.needs) is not None

    def build(self, params: Mapping[str, object]) -> Bot:
        return self.factory(**clean_options(self.params, params))


def _learned_bot() -> Bot:
    if not find_spec("numpy"):  # The starter kit runs without it.
        raise BadBot("The house bot learned needs numpy. Run: python -m pip install numpy")
    return LearnedBot()


BUILT_INS = {
    "random": BuiltIn("Plays any legal move.", lambda: random_bot),
    "greedy": BuiltIn("Plays the first legal move.", lambda: greedy_bot),
    "careful": BuiltIn("Follows the game's rules of thumb.", lambda: careful_bot, needs="strategy"),
    "search": BuiltIn(
        "Guesses what is hidden and plays each move out.",
        SearchBot,
        (
            NumberOption(
                "simulations", "The most playouts for a move.", default=200, least=1, most=2000
            ),
        ),
        needs="imagine",
    ),
    "learned": BuiltIn(
        "Plays as it taught itself to.", _learned_bot, yields_to_files=True, needs="weights"
    ),
}


def built_ins_for(game: AnyGame) -> list[str]:
    """The names of those that play a game, each in a way of its own."""
    return [name for name, bot in BUILT_INS.items() if bot.plays(game)]


def usual_opponent(game: AnyGame) -> str:
    return "careful" if game.has_strategy else "greedy"


def why_it_cannot_play(name: str, game: AnyGame) -> str | None:
    if (bot := BUILT_INS[name]).plays(game):
        return None
    return (
        f"The built-in bot {name} does not play {game.title}, as that game has no {bot.needs}. "
        f"These do: {', '.join(built_ins_for(game))}."
    )


def built_in_called(name: str, *, file_exists: bool) -> BuiltIn | None:
    """The built-in that a name means, given whether it could also mean a file."""
    built_in = BUILT_INS.get(name.lower())
    return None if built_in and built_in.yields_to_files and file_exists else built_in
