"""Training a small network by self-play, with masked PPO.

One network plays every seat of many matches at once. Its outputs are a logit for each move and,
last, a value estimate (`prospects`): the log odds of the seat's final score. That score is the only
reward. Each update plays a few turns at every table, finds the moves that did better than the value
estimate, and makes those likelier.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from games.bots.house.network import Layer, Network
from games.engine.game import AnyGame
from games.engine.options import Options
from games.engine.referee import Referee
from games.learning.encoded_match import EncodedMatch

HIDDEN = (256, 128)
TABLES, TURNS = 256, 64
"""An update learns from this many turns at each of this many tables."""
EPOCHS, MINIBATCH = 2, 1024
LEARNING_RATE, ENTROPY_BONUS = 0.001, 0.02
"""Both decay linearly to zero during a run."""
GAE_LAMBDA = 0.8
"""GAE's λ: the share of a later advantage that is credited to the previous move."""
CLIP = 0.2
PROSPECTS_WEIGHT = 2.0
ILLEGAL_LOGIT = -1e9
"""The logit of an illegal move."""


@dataclass(frozen=True, kw_only=True)
class TrainingPlan:
    """Everything that determines a training run."""

    game: AnyGame
    seats: Sequence[int]
    """The seat counts, which are assigned to the tables in rotation."""
    options: Options
    """Fixed game options. The others vary from match to match."""
    updates: int
    seed: int


class Rollout(NamedTuple):
    """Training samples, with one row for each decision."""

    observations: Tensor
    legal: Tensor
    actions: Tensor
    log_chances: Tensor
    prospects: Tensor
    advantages: Tensor


def train(plan: TrainingPlan) -> Iterator[Network]:
    """Yield the network as it is after each update."""
    torch.set_num_threads(1)
    torch.manual_seed(plan.seed)
    encoding = plan.game.require_encoding()
    network = new_network(len(encoding.limits), encoding.learnt + 1)
    optimiser = torch.optim.Adam(network.parameters(), eps=1e-5, fused=True)
    pool = MatchPool(plan)
    for update in range(plan.updates):
        left = 1 - update / plan.updates
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * left
        with torch.no_grad():
            rollout = self_play(network, pool)
        for _epoch in range(EPOCHS):
            order = torch.randperm(len(rollout.actions))
            for rows in order.chunk(TABLES * TURNS // MINIBATCH):
                optimiser.zero_grad()
                part = Rollout(*(column[rows] for column in rollout))
                loss(network, part, ENTROPY_BONUS * left).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
        yield Network.rounded(encoding, layers_of(network))


def new_network(inputs: int, outputs: int) -> nn.Sequential:
    network = nn.Sequential()
    for before, after in pairwise((inputs, *HIDDEN)):
        network.extend([nn.Linear(before, after), nn.ReLU()])
    return network.append(nn.Linear(HIDDEN[-1], outputs))


def layers_of(network: nn.Sequential) -> list[Layer]:
    linear = [each for each in network if isinstance(each, nn.Linear)]
    return [(each.weight.numpy(force=True).T, each.bias.numpy(force=True)) for each in linear]


def evaluate(network: nn.Sequential, observations: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
    """The log probability of each move, and the expected score as log odds."""
    outputs = network(observations)
    return outputs[:, :-1].masked_fill(~legal, ILLEGAL_LOGIT).log_softmax(1), outputs[:, -1]


class MatchPool:
    """The matches that are played in parallel. One that ends is replaced by a new one."""

    def __init__(self, plan: TrainingPlan) -> None:
        self.plan, self.encoding = plan, plan.game.require_encoding()
        self.rng = Random(plan.seed)
        self.limits = torch.tensor(list(self.encoding.limits), dtype=torch.float32)
        self.tables = [self._deal(plan.seats[n % len(plan.seats)]) for n in range(TABLES)]

    def observe(self) -> tuple[list[int], Tensor, Tensor]:
        """At each table: the seat to move, what it observes, and which actions are legal."""
        seats, numbers, width = [], bytearray(), self.encoding.learnt
        legal = bytearray(TABLES * width)
        for row, table in enumerate(self.tables):
            seat = table.referee.to_move
            assert seat is not None
            seats.append(seat)
            numbers += table.numbers(seat)
            for action in table.legal_actions():
                legal[row * width + action] = True
        counts = torch.frombuffer(numbers, dtype=torch.uint8).view(TABLES, -1)
        mask = torch.frombuffer(legal, dtype=torch.bool).view(TABLES, -1)
        return seats, (counts / self.limits).clamp(max=1), mask

    def play(self, actions: list[int]) -> dict[int, list[float]]:
        """Make a move at each table, and return the scores at those whose match it ended."""
        ended = {}
        for row, (table, action) in enumerate(zip(self.tables, actions, strict=True)):
            table.play(action)
            if table.referee.to_move is None:
                ended[row] = table.scores()
                self.tables[row] = self._deal(table.referee.seats)
        return ended

    def _deal(self, seats: int) -> EncodedMatch:
        options = self.rng.choice(self.encoding.practice) | self.plan.options
        seed = f"training-{self.rng.getrandbits(64)}"
        table = EncodedMatch(Referee.start(self.plan.game, seats, options, seed))
        while (first := table.legal_actions()[0]) >= self.encoding.learnt:
            table.play(first)  # An opening that is not learnt, such as Idiot's swap.
        return table


def self_play(network: nn.Sequential, pool: MatchPool) -> Rollout:
    """Play some turns at every table, and keep the decisions whose advantage is known."""
    turns, movers, endings = [], [], []
    for _turn in range(TURNS):
        seats, observations, legal = pool.observe()
        log_chances, odds = evaluate(network, observations, legal)
        actions = torch.multinomial(log_chances.exp(), 1)
        turns.append((observations, legal, actions, log_chances.gather(1, actions), odds.sigmoid()))
        movers.append(seats)
        endings.append(pool.play(actions.flatten().tolist()))
    columns = [torch.cat(column) for column in zip(*turns, strict=True)]
    prospects = columns[-1].view(TURNS, TABLES).numpy()
    gains = advantages(prospects, movers, endings, max(pool.plan.seats))
    columns.append(torch.from_numpy(gains).flatten())
    known = ~columns[-1].isnan()
    return Rollout(*(column[known] for column in columns))


def advantages(
    prospects: NDArray[np.float32],
    movers: list[list[int]],
    endings: list[dict[int, list[float]]],
    seats: int,
) -> NDArray[np.float32]:
    """The GAE advantage of each move, by turn and table.

    A move is evaluated by the same seat's next turn, or by its final score. If neither has been
    reached, the advantage is NaN.
    """
    gains, tables = np.empty_like(prospects), np.arange(prospects.shape[1])
    outlook = np.full((len(tables), seats), np.nan, dtype=np.float32)
    for turn in reversed(range(len(prospects))):
        for table, scores in endings[turn].items():
            outlook[table, : len(scores)] = scores
        gains[turn] = outlook[tables, movers[turn]] - prospects[turn]
        outlook[tables, movers[turn]] = prospects[turn] + GAE_LAMBDA * np.nan_to_num(gains[turn])
    return gains


def loss(network: nn.Sequential, rollout: Rollout, entropy_bonus: float) -> Tensor:
    """PPO's loss: the value error, minus the clipped objective and an entropy bonus."""
    log_chances, odds = evaluate(network, rollout.observations, rollout.legal)
    change = (log_chances.gather(1, rollout.actions) - rollout.log_chances).exp().flatten()
    gains = (rollout.advantages - rollout.advantages.mean()) / (rollout.advantages.std() + 1e-8)
    gain = torch.minimum(change * gains, change.clamp(1 - CLIP, 1 + CLIP) * gains).mean()
    entropy = -(log_chances.exp() * log_chances).sum(1).mean()
    outcomes = rollout.prospects + rollout.advantages
    error = nn.functional.binary_cross_entropy_with_logits(odds, outcomes)
    return PROSPECTS_WEIGHT * error - gain - entropy_bonus * entropy
