"""A trained network, which runs in whole numbers.

Sums of floats differ in their last bits from one processor to the next, and that could tip a close
choice. Sums of integers are the same everywhere.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from games.engine.encoding import VERSION, Encoding
from games.engine.game import Event, View

ONE = 4096
"""What stands for 1 in weights, inputs and outputs."""

Layer = tuple[NDArray[Any], NDArray[Any]]
"""The weights, with a row for each input, and the biases."""


class Evaluation(NamedTuple):
    preferences: dict[str, float]
    """For each legal move that the network chooses among, its log odds against the others."""
    outlook: float
    """The log odds of the score that the seat can expect."""


def scaled(encoding: Encoding, numbers: bytes) -> NDArray[np.float32]:
    """What a seat observes, from 0 to 1. One division gives the same bits on every processor."""
    counts, limits = np.frombuffer(numbers, np.uint8), np.frombuffer(encoding.limits, np.uint8)
    shares: NDArray[np.float32] = np.divide(np.minimum(counts, limits), limits, dtype=np.float32)
    return shares


@dataclass(frozen=True)
class Network:
    """Its outputs are a preference for each move that is learnt and, last, the seat's outlook."""

    encoding: Encoding
    layers: Sequence[Layer]

    @classmethod
    def rounded(cls, encoding: Encoding, layers: Iterable[Layer]) -> Self:
        return cls(encoding, [(_whole(weights), _whole(biases)) for weights, biases in layers])

    @classmethod
    def load(cls, encoding: Encoding, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            arrays = [file[name].astype(np.int64) for name in file.files if name != "version"]
        return cls(encoding, list(zip(arrays[::2], arrays[1::2], strict=True)))

    def save(self, path: Path) -> None:
        arrays = [array.astype(np.int32) for layer in self.layers for array in layer]
        np.savez_compressed(path, *arrays, version=VERSION)

    def evaluate(
        self, view: View, legal_moves: Sequence[str], history: Sequence[Event]
    ) -> Evaluation:
        signals = _whole(scaled(self.encoding, bytes(self.encoding.observe(view, history))))
        for weights, biases in self.layers:
            (active,) = (signals > 0).nonzero()  # This is the ReLU, and spares most of the work.
            signals = signals[active] @ weights[active] // ONE + biases
        *outputs, outlook = (signals / ONE).tolist()
        actions = {move: self.encoding.actions[move] for move in legal_moves}
        return Evaluation(
            {move: outputs[action] for move, action in actions.items() if action < len(outputs)},
            outlook,
        )

    def choose(self, view: View, legal_moves: Sequence[str], history: Sequence[Event]) -> str:
        """The move that it likes best, unless it varies. Of equals, the first that is listed."""
        if len(legal_moves) == 1:
            return legal_moves[0]
        preferences = self.evaluate(view, legal_moves, history).preferences
        best, second, *_ = sorted(legal_moves, key=lambda move: -preferences.get(move, 0))
        return second if self.encoding.varies(view) else best


def _whole(numbers: NDArray[Any]) -> NDArray[np.int64]:
    whole: NDArray[np.int64] = np.rint(numbers * ONE).astype(np.int64, order="C")
    return whole
