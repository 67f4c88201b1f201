"""Games in numbers. Each call imports what it needs, so that `import kortbord` stays light."""

from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from os import PathLike
from typing import TYPE_CHECKING

from games.arena.matches import distinct_names
from games.bots.process.settings import BotSettings
from games.engine.encoding import VERSION
from games.engine.errors import BadView
from games.engine.game import Event, View
from games.library.bots import AnyBot, as_player, label_of
from games.library.match import game_of
from games.rules import find_game

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from games.learning.all_seats import AllSeatsEnv
    from games.learning.one_seat import OneSeatEnv


def env(
    game: str | PathLike[str],
    seats: int = 2,
    options: Mapping[str, object] | None = None,
    *,
    render_mode: str | None = "ansi",
) -> "AllSeatsEnv":
    """A PettingZoo `AECEnv`, with an agent for each seat. It needs the extra `learn`.

    >>> table = env("lama", seats=3)
    >>> table.reset(seed=1)
    >>> table.step(moves("lama").index("quit"))
    >>> table.agent_selection
    'seat_1'
    """
    _check_installed("pettingzoo")
    from games.learning.all_seats import AllSeatsEnv

    rules = find_game(str(game))
    rules.check_seats(seats)
    return AllSeatsEnv(rules, int(seats), options or {}, render_mode)


def gym_env(
    game: str | PathLike[str],
    opponents: Sequence[AnyBot],
    options: Mapping[str, object] | None = None,
    *,
    render_mode: str | None = None,
) -> "OneSeatEnv":
    """A Gymnasium `Env` for one seat, against bots as `arena` takes them. It needs `learn` too.

    >>> seat = gym_env("lama", ["careful"])
    >>> observation, info = seat.reset(seed=1)
    >>> observation, reward, is_over, _, info = seat.step(info["action_mask"].argmax())
    >>> observation.shape, reward, is_over
    ((194,), 0.0, False)
    """
    _check_installed("gymnasium")
    from games.learning.one_seat import LEARNER, OneSeatEnv

    if isinstance(opponents, str | Mapping) or not isinstance(opponents, Sequence):
        raise TypeError("opponents must be a list, with a bot for each other seat.")
    _own, *names = distinct_names([LEARNER, *map(label_of, opponents)])
    bots = {name: partial(as_player, each) for name, each in zip(names, opponents, strict=True)}
    settings = BotSettings.from_environment()
    return OneSeatEnv(find_game(str(game)), bots, options or {}, settings, render_mode)


def encode(
    view: View, history: Sequence[Event], *, version: int = VERSION
) -> "NDArray[np.float32]":
    """What the environments let a seat observe, from `choose`'s arguments: numbers from 0 to 1.

    `version` names the layout that a model was trained on.

    >>> from games.library.match import new_match
    >>> match = new_match("lama", seed="example")
    >>> match.view(0)["discards"], encode(match.view(0), match.history)[:7].tolist()
    (['4'], [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0])
    """
    from games.bots.house.network import scaled

    game = game_of(view)
    encoding = game.require_encoding()
    if version != VERSION:
        raise ValueError(f"This Kortbord has version {VERSION} of the layout, not {version!r}.")
    if view["seat"] is None:
        raise BadView("Only a seat's view can be encoded, and this is a spectator's.")
    try:
        return scaled(encoding, bytes(encoding.observe(view, history)))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise BadView(f"No position of {game.title} gives this view and history.") from None


def moves(game: str | PathLike[str]) -> tuple[str, ...]:
    """Every move that can ever be legal. An action is a place in this table.

    >>> moves("lama")[-3:]
    ('play pink', 'draw', 'quit')
    """
    return find_game(str(game)).require_encoding().moves


def should_vary(view: View) -> bool:
    """Whether a bot that uses no chance should play its second choice, to avoid an endless loop.

    >>> from games.library.match import new_match
    >>> should_vary(new_match("idiot").view(0))
    False
    """
    return game_of(view).require_encoding().varies(view)


def _check_installed(package: str) -> None:
    if not find_spec(package):
        raise ModuleNotFoundError(
            f"This environment needs {package}. Install Kortbord with its extra: kortbord[learn]",
            name=package,
        )
