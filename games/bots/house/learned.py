"""The bot that taught itself each game. A game's `weights` are what it learnt."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from games.bots.bot import SeatContext, StatefulBot
from games.bots.house.careful import careful_bot
from games.bots.house.fallback import or_first_move
from games.engine.game import Event, View
from games.rules import get_game

if TYPE_CHECKING:
    from games.bots.house.network import Network


def house_network(game: str) -> "Network | None":
    """The network that comes with a game, if one does."""
    weights = get_game(game).weights
    return _load(game, weights) if weights else None


@cache
def _load(game: str, weights: Path) -> "Network":
    from games.bots.house.network import Network  # noqa: PLC0415 (`import kortbord` spares numpy)

    return Network.load(get_game(game).require_encoding(), weights)


class LearnedBot(StatefulBot):
    """Plays by a game's network, and without one as `careful` does."""

    def __init__(self, network_for: Callable[[str], "Network | None"] = house_network) -> None:
        self._network_for = network_for
        self._histories: WeakKeyDictionary[SeatContext, list[Event]] = WeakKeyDictionary()

    @property
    def wants_history(self) -> bool:
        return True

    def __call__(self, view: View, legal_moves: list[str], seed: int, context: SeatContext) -> str:
        if (network := self._network_for(view["game"])) is None:
            return careful_bot(view, legal_moves, seed)
        history = self._histories.setdefault(context, [])
        if network.encoding.reads_history:
            history += context.events_since(len(history))
        choose = partial(network.choose, view, legal_moves, history)
        return or_first_move(get_game(view["game"]), legal_moves, choose)
