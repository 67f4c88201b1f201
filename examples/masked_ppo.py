"""Train against `careful` with sb3-contrib's masked PPO: `python examples/masked_ppo.py`.

It saves the model beside this file, which is then a bot that plays LAMA by that model.
"""

from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import kortbord

SAVED = Path(__file__).with_suffix(".zip")
MOVES = kortbord.moves("lama")

torch.set_num_threads(1)


def train() -> None:
    tables = make_vec_env(lambda: kortbord.gym_env("lama", ["careful"]), n_envs=64, seed=1)
    model = MaskablePPO(
        "MlpPolicy",
        tables,
        learning_rate=lambda left: 0.002 * left,
        n_steps=128,
        batch_size=1024,
        n_epochs=3,
        gamma=1,
        gae_lambda=0.8,
        ent_coef=0.01,
        seed=1,
        verbose=1,
    )
    model.learn(2_000_000).save(SAVED)


@cache
def trained() -> MaskablePPO:
    return MaskablePPO.load(SAVED)


def choose(
    view: kortbord.View, legal_moves: list[str], rng: Random, history: list[kortbord.Event]
) -> str:
    observation, mask = kortbord.encode(view, history, version=1), np.isin(MOVES, legal_moves)
    action, _state = trained().predict(observation, action_masks=mask, deterministic=True)
    return MOVES[int(action)]


if __name__ == "__main__":
    train()
