"""Play, search, test and train bots for LAMA, Idiot or your own game, with no server.

>>> import kortbord
>>> match = kortbord.new_match("lama", seed="first")
>>> match.legal_moves()
['play 5', 'play 6', 'draw', 'quit']
"""

from games.bots.bot import BadBot, BotFailure, Clock
from games.engine.encoding import Encoding, Field
from games.engine.errors import (
    BadGame,
    BadMove,
    BadOptions,
    BadSeatCount,
    BadView,
    EngineError,
    IllegalMove,
    MalformedMove,
    UnknownGame,
)
from games.engine.game import Event, Game, Result, View
from games.engine.notation import Notation
from games.engine.options import ChoiceOption, FlagOption, NumberOption, Options
from games.engine.ranking import places
from games.engine.record import Record
from games.engine.shuffle import shuffled
from games.library.arena import ArenaResult, arena
from games.library.bots import BotFunction, bot
from games.library.learning import encode, env, gym_env, moves, should_vary
from games.library.match import Match, imagine, new_match

__all__ = [
    "ArenaResult",
    "BadBot",
    "BadGame",
    "BadMove",
    "BadOptions",
    "BadSeatCount",
    "BadView",
    "BotFailure",
    "BotFunction",
    "ChoiceOption",
    "Clock",
    "Encoding",
    "EngineError",
    "Event",
    "Field",
    "FlagOption",
    "Game",
    "IllegalMove",
    "MalformedMove",
    "Match",
    "Notation",
    "NumberOption",
    "Options",
    "Record",
    "Result",
    "UnknownGame",
    "View",
    "arena",
    "bot",
    "encode",
    "env",
    "gym_env",
    "imagine",
    "moves",
    "new_match",
    "places",
    "should_vary",
    "shuffled",
]
