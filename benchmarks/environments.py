"""The environments' steps a second, beside PettingZoo's Texas hold'em and RLCard's UNO.

Two seats play uniformly at random. A step is one decision, with its observation and its legal
actions, and the time includes the resets. `gym_env` counts only the learner's steps.
"""

from functools import partial
from random import Random
from statistics import median
from typing import Any

import pettingzoo
import rlcard

import kortbord
from benchmarks.engine import ROUNDS, Side, rate

HOLDEM, UNO = "PettingZoo, `texas_holdem_v4`", "RLCard, `uno`"
HEADER = """\
| environment | steps a CPU-second | ratio to hold'em | ratio to UNO |
| --- | --: | --: | --: |"""


def all_seats(env: Any, rng: Random) -> int:
    env.reset()
    steps = 0
    for _agent in env.agent_iter():
        seen, _reward, is_over, _truncated, _info = env.last()
        env.step(None if is_over else rng.choice(seen["action_mask"].nonzero()[0]))
        steps += not is_over
    return steps


def one_seat(env: Any, rng: Random) -> int:
    (_seen, info), steps, is_over = env.reset(), 0, False
    while not is_over:
        action = rng.choice(info["action_mask"].nonzero()[0])
        _seen, _reward, is_over, _truncated, info = env.step(action)
        steps += 1
    return steps


def rlcard_game(env: Any, rng: Random) -> int:
    (state, _seat), steps = env.reset(), 0
    while not env.is_over():
        state, _seat = env.step(rng.choice(list(state["legal_actions"])))
        steps += 1
    return steps


def main() -> None:
    sides: dict[str, Side] = {
        '`env("lama")`': partial(all_seats, kortbord.env("lama")),
        '`env("idiot")`': partial(all_seats, kortbord.env("idiot")),
        '`gym_env("lama", ["careful"])`': partial(one_seat, kortbord.gym_env("lama", ["careful"])),
        HOLDEM: partial(all_seats, pettingzoo.make("aec", "classic/texas_holdem-v4")),
        UNO: partial(rlcard_game, rlcard.make("uno")),
    }
    rng = Random(0)
    rounds = [{name: rate(side, rng) for name, side in sides.items()} for _ in range(ROUNDS)]
    print(HEADER)
    for name in sides:
        speed = median(rates[name] for rates in rounds)
        ratios = [median(rates[name] / rates[peer] for rates in rounds) for peer in (HOLDEM, UNO)]
        print(f"| {name} | {speed:,.0f} | {ratios[0]:.2f} | {ratios[1]:.2f} |")
