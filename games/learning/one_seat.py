"""The Gymnasium environment, in which the caller plays one seat and bots the others."""

from collections.abc import Mapping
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

LEARNER = "learner"

Observation = NDArray[np.float32]
Info = dict[str, Any]


class OneSeatEnv(Env[Observation, np.int64]):
    """The caller's seat is random in each match, and the opponents follow it in their order.

    An illegal action is treated like a bot's illegal move: the first legal move is played, and
    three in a row forfeit. Gymnasium requires that every action in the space can be taken.
    """

    def __init__(
        self,
        game: AnyGame,
        opponents: Mapping[str, str | Bot],
        options: Mapping[str, object],
        settings: BotSettings,
    ) -> None:
        self._match = EncodedMatch(Referee.start(game, 1 + len(opponents), options, ""))
        self.observation_space = spaces.Box(0, 1, (len(self._match.encoding.limits),), np.float32)
        self.action_space = spaces.Discrete(len(self._match.encoding.moves))
        with ExitStack() as stack:
            self._players: dict[str, Bot | None] = {LEARNER: None} | {
                name: stack.enter_context(running_bot(spec, settings))
                for name, spec in opponents.items()
            }
            self._running = stack.pop_all()
        self._seat, self._seated = 0, list(self._players)
        self._contexts: list[SeatContext] = []

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._deal()
        while self._match.referee.to_move is None:  # The others finished before its first turn.
            self._deal()
        return self._match.observation(self._seat), self._info(forced=False)

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, Info]:
        referee = self._match.referee
        if not self._contexts or referee.to_move is None:
            raise ResetNeeded("No match is under way. Call reset first.")
        move = self._match.move_for(action)
        if forced := move not in referee.legal_moves():
            referee.force()
            referee.play_forfeited_seats()
        else:
            referee.play(move)
        self._let_opponents_play()
        is_over = referee.to_move is None
        reward = self._match.rewards()[self._seat] if is_over else 0.0
        return self._match.observation(self._seat), reward, is_over, False, self._info(forced)

    def action_masks(self) -> NDArray[np.bool]:
        """Which actions are legal, under the name that sb3-contrib looks for."""
        return self._match.mask(self._seat).astype(bool)

    def record(self) -> Record:
        """The match so far, as `kortbord replay` takes it in JSON."""
        return record(self._match.referee.copy(), "environment", self._seated)

    def close(self) -> None:
        self._running.close()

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
