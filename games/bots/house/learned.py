"""The bot that taught itself each game. `weights/` holds what it learnt, and how."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from games.bots.bot import SeatContext, StatefulBot
from games.bots.house.careful import careful_bot
from games.engine.game import Event, View
from games.rules import get_game

if TYPE_CHECKING:
    from games.bots.house.network import Network

WEIGHTS = Path(__file__).with_name("weights")


@cache
def house_network(game: str) -> "Network | None":
    """The network that comes with Kortbord for a game, if one does."""
    from games.bots.house.network import Network  # noqa: PLC0415 (`import kortbord` spares numpy)

    encoding, path = get_game(game).encoding, WEIGHTS / f"{game}.npz"
    return Network.load(encoding, path) if encoding and path.exists() else None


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
        return network.choose(view, legal_moves, history)
