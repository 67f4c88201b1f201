"""Play, search, test and train bots for LAMA and Idiot, with no server.

>>> import kortbord
>>> match = kortbord.new_match("lama", seed="first")
>>> match.legal_moves()
['play 5', 'play 6', 'draw', 'quit']
"""

from games.bots.bot import BadBot, BotFailure, Clock
from games.engine.errors import (
    BadMove,
    BadOptions,
    BadSeatCount,
    BadView,
    EngineError,
    IllegalMove,
    MalformedMove,
    UnknownGame,
)
from games.engine.game import Event, Result, View
from games.engine.record import Record
from games.library.arena import ArenaResult, arena
from games.library.bots import BotFunction, bot
from games.library.learning import encode, env, gym_env, moves
from games.library.match import Match, imagine, new_match

__all__ = [
    "ArenaResult",
    "BadBot",
    "BadMove",
    "BadOptions",
    "BadSeatCount",
    "BadView",
    "BotFailure",
    "BotFunction",
    "Clock",
    "EngineError",
    "Event",
    "IllegalMove",
    "MalformedMove",
    "Match",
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
]
