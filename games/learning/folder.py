"""The bot folder that training writes, and the learning curve that goes into it."""

import json
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from games.arena.matches import Arena, ArenaTotals
from games.bots.house import usual_opponent
from games.bots.house.learned import LearnedBot
from games.bots.house.network import Network
from games.bots.process.settings import BotSettings

if TYPE_CHECKING:
    from games.learning.training import TrainingPlan

BOT, WEIGHTS, REPORT = "bot.py", "weights.npz", "training.json"


class Point(TypedDict):
    """A point on the learning curve."""

    update: int
    cpu_minutes: float
    score: float
    low: float
    high: float


def examine(network: Network, plan: "TrainingPlan", matches: int, update: int) -> Point:
    """Measure the network's score against a house bot at the smallest table, on new deals."""
    seats, rival = min(plan.seats), usual_opponent(plan.game)
    rivals = {f"{rival}#{number}": rival for number in range(1, seats)}
    arena = Arena.of(
        plan.game.name,
        {"pupil": LearnedBot(lambda _game: network), **rivals},
        matches=matches,
        seed="learning-curve",
        options=plan.options,
        duplicate=True,
        settings=BotSettings.from_environment(),
    )
    totals = ArenaTotals()
    for played in arena.play(range(arena.matches)):
        totals.add(played)
    row = next(row for row in totals.standings() if row["player"] == "pupil")
    score, low, high = (round(each or 0, 3) for each in (row["score"], row["low"], row["high"]))
    minutes = round(time.process_time() / 60, 1)
    return {"update": update, "cpu_minutes": minutes, "score": score, "low": low, "high": high}


def write_bot(folder: Path, network: Network, report: Mapping[str, object]) -> None:
    shutil.copyfile(Path(__file__).with_name("trained_bot.py"), folder / BOT)
    network.save(folder / WEIGHTS)
    (folder / REPORT).write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
