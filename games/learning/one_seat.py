"""The Gymnasium environment, in which the caller plays one seat and bots the others."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from games.bots.autoplay import autoplay, seat_contexts
from games.bots.bot import Bot, BotFailure, SeatContext
from games.bots.loading import running_bot
from games.bots.process.settings import BotSettings
from games.engine.game import AnyGame
from games.engine.record import Record, record
from games.engine.referee import Referee
from games.learning.encoded_match import EncodedMatch
from games.learning.rendering import RENDER_MODES, checked_mode, render

LEARNER = "learner"

Observation = NDArray[np.float32]
Info = dict[str, Any]


class OneSeatEnv(Env[Observation, np.int64]):
    """The caller's seat is random in each match, and the opponents follow it in their order.

    An illegal action is treated like a bot's illegal move: the first legal move is played, and
    three in a row forfeit. Gymnasium requires that every action in the space can be taken.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        game: AnyGame,
        opponents: Mapping[str, Callable[[], str | Bot]],
        options: Mapping[str, object],
        settings: BotSettings,
        render_mode: str | None,
    ) -> None:
        """Each opponent is given as a function that makes it, so that a copy can make its own."""
        self.render_mode = checked_mode(render_mode)
        self._match = EncodedMatch(Referee.start(game, 1 + len(opponents), options, ""))
        self.observation_space = spaces.Box(0, 1, (len(self._match.encoding.limits),), np.float32)
        self.action_space = spaces.Discrete(len(self._match.encoding.moves))
        self._opponents, self._settings = opponents, settings
        self._start_opponents()
        self._seat, self._seated = 0, list(self._players)
        self._contexts: list[SeatContext] = []

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the running opponents. A copy starts its own, and sends them the history."""
        return vars(self) | {"_players": None, "_running": None, "_contexts": bool(self._contexts)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._contexts = seat_contexts(self._match.referee) if state["_contexts"] else []
        self._start_opponents()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._deal()
        while self._match.referee.to_move is None:  # The others finished before its first turn.
            self._deal()
        return self._observe(), self._info(forced=False)

    def step(self, action: np.int64 | int | None) -> tuple[Observation, float, bool, bool, Info]:
        """Play a move. None, as sent after a wrapper's truncation, changes nothing."""
        referee = self._match.referee
        if not self._contexts or referee.to_move is None:
            raise ResetNeeded("No match is under way. Call reset first.")
        if action is None:
            return self._observe(), 0.0, False, True, self._info(forced=False)
        move = self._match.move_for(action)
        if forced := move not in referee.legal_moves():
            referee.force()
            referee.play_forfeited_seats()
        else:
            referee.play(move)
        self._let_opponents_play()
        is_over = referee.to_move is None
        reward = self._match.rewards()[self._seat] if is_over else 0.0
        return self._observe(), reward, is_over, False, self._info(forced)

    def action_masks(self) -> NDArray[np.bool]:
        """Which actions are legal, under the name that sb3-contrib looks for."""
        return self._match.mask(self._seat).astype(bool)

    def record(self) -> Record:
        """The match so far, as `kortbord replay` takes it in JSON."""
        return record(self._match.referee.copy(), "environment", self._seated)

    def render(self) -> Any:
        return render(self._match.referee, self.render_mode)

    def close(self) -> None:
        self._running.close()

    def _start_opponents(self) -> None:
        with ExitStack() as stack:
            self._players: dict[str, Bot | None] = {LEARNER: None} | {
                name: stack.enter_context(running_bot(make(), self._settings))
                for name, make in self._opponents.items()
            }
            self._running = stack.pop_all()

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self._match.observation(self._seat)

    def _deal(self) -> None:
        last, names = self._match.referee, list(self._players)
        self._seat = int(self.np_random.integers(last.seats))
        self._seated = names[-self._seat :] + names[: -self._seat]
        deal = self.np_random.bytes(16).hex()
        self._match = EncodedMatch(Referee.start(last.game, last.seats, last.options, deal))
        self._contexts = seat_contexts(self._match.referee)
        self._let_opponents_play()

    def _let_opponents_play(self) -> None:
        """Play the opponents' turns. A failure raises, as training against it would be wasted."""
        bots = [self._players[name] for name in self._seated]
        for fault in autoplay(self._match.referee, bots, contexts=self._contexts):
            name = self._seated[fault.seat]
            raise BotFailure(f"{name} failed at turn {fault.turn}: {fault.reason}")

    def _info(self, forced: bool) -> Info:
        return {"seat": self._seat, "action_mask": self._match.mask(self._seat), "forced": forced}
