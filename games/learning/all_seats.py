"""The PettingZoo environment, in which the caller plays every seat."""

from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import AECEnv

from games.engine.encoding import VERSION
from games.engine.game import AnyGame
from games.engine.record import Record, record
from games.engine.referee import Referee
from games.learning.encoded_match import EncodedMatch
from games.learning.rendering import RENDER_MODES, checked_mode, render

Observation = dict[str, NDArray[Any]]


class AllSeatsEnv(AECEnv):  # type: ignore[misc]
    """Its agents are `seat_0`, `seat_1` and so on. An illegal action raises `BadMove`."""

    def __init__(
        self, game: AnyGame, seats: int, options: Mapping[str, object], render_mode: str | None
    ) -> None:
        super().__init__()
        self._match = EncodedMatch(Referee.start(game, seats, options, ""))
        self._seeds = Random()
        self.metadata = {
            "name": f"{game.name}_v{VERSION}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        size, actions = len(self._match.encoding.limits), len(self._match.encoding.moves)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }
        self.render_mode: str | None = None
        self.reset()
        self.render_mode = checked_mode(render_mode)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal as `new_match` does for this seed. The seed also decides later resets' deals."""
        if seed is not None:
            self._seeds.seed(str(seed))
        deal = self._seeds.getrandbits(128) if seed is None else seed
        last = self._match.referee
        self._match = EncodedMatch(Referee.start(last.game, last.seats, last.options, str(deal)))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_turn()

    def observe(self, agent: str) -> Observation:
        seat = self._seats[agent]
        return {"observation": self._match.observation(seat), "action_mask": self._match.mask(seat)}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise ResetNeeded("The match is over. Call reset first.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._match.referee.play(self._match.move_for(action))
            self._pass_turn()

    def record(self) -> Record:
        """The match so far, as `kortbord replay` takes it in JSON."""
        return record(self._match.referee.copy(), "environment", self.possible_agents)

    def render(self) -> str | None:
        return render(self._match.referee, self.render_mode)

    def close(self) -> None:
        """Do nothing, as there are no resources to release."""

    def _pass_turn(self) -> None:
        if self.render_mode == "human":
            self.render()
        if (seat := self._match.referee.to_move) is not None:
            self.agent_selection: str = self.possible_agents[seat]
            return
        self.rewards = dict(zip(self.agents, self._match.rewards(), strict=True))
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
