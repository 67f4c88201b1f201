"""A bot that `kortbord train` made. It plays the legal move that its network likes best.

The network runs in whole numbers, so that it makes the same moves on every machine.
"""

from pathlib import Path
from random import Random

import numpy as np

import kortbord

ONE = 4096  # What stands for 1 in weights, inputs and outputs.

with np.load(Path(__file__).with_name("weights.npz")) as file:
    VERSION = int(file["version"])
    ARRAYS = [file[name].astype(np.int64) for name in file.files if name != "version"]


def choose(
    view: kortbord.View, legal_moves: list[str], rng: Random, history: list[kortbord.Event]
) -> str:
    signals = np.rint(kortbord.encode(view, history, version=VERSION) * ONE).astype(np.int64)
    if len(signals) != len(ARRAYS[0]):
        raise ValueError(f"This bot was trained for another game than {view['game']}.")
    for weights, biases in zip(ARRAYS[::2], ARRAYS[1::2], strict=True):
        signals = signals[signals > 0] @ weights[signals > 0] // ONE + biases
    # The last output is the seat's outlook, and the last moves may have no output.
    preferences = dict(zip(kortbord.moves(view["game"]), signals[:-1], strict=False))
    ranked = sorted(legal_moves, key=lambda move: -preferences.get(move, 0))
    return ranked[1] if len(ranked) > 1 and kortbord.should_vary(view) else ranked[0]
