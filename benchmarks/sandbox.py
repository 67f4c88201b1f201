"""What the sandbox, and asking for the history, cost a one-line Python bot."""

import statistics
import time
from contextlib import ExitStack

from games.bots.autoplay import BotMatch
from games.bots.bot import Bot
from games.bots.house.simple import greedy_bot
from games.bots.interleaving import play_all
from games.bots.loading import running_bot
from games.bots.process.settings import BotSettings
from games.engine.options import Options
from games.engine.referee import Referee
from games.rules import get_game
from players.common.scratch import scratch_folder

PLAIN = "def choose(view, legal_moves, rng): return legal_moves[0]"
ASKING = PLAIN.replace("rng)", "rng, history)")
ROUNDS = 11
SHORT: list[Options] = [{}] * 100
LONG: list[Options] = [{"target_score": 200}] * 10
"""The options of each match of a round. Both kinds of round have about as many moves."""


def moves_a_second(bots: list[Bot], matches: list[Options]) -> float:
    moves, started = 0, time.perf_counter()
    referees = (Referee.start(get_game("lama"), 2, each, str(n)) for n, each in enumerate(matches))
    for match in play_all(BotMatch(referee, bots) for referee in referees):
        assert not match.faults, match.faults
        moves += match.referee.turn
    return moves / (time.perf_counter() - started)


def compare(title: str, sides: list[list[Bot]], matches: list[Options]) -> None:
    rounds = [[moves_a_second(bots, matches) for bots in sides] for _ in range(ROUNDS)]
    low, middle, high = statistics.quantiles([second / first for first, second in rounds])
    first, second = map(statistics.median, zip(*rounds, strict=True))
    print(f"| {title} | {first:,.0f} | {second:,.0f} | {middle:.2f} | {low:.2f} to {high:.2f} |")


def main() -> None:
    with scratch_folder() as folder, ExitStack() as stack:

        def start(source: str, *, sandbox: bool = False) -> Bot:
            (file := folder / f"bot{len(source)}.py").write_text(source)
            return stack.enter_context(running_bot(str(file), BotSettings(sandbox=sandbox)))

        print("| moves a second | without | with | ratio | middle half |")
        outside, inside = ([start(PLAIN, sandbox=on) for _ in range(2)] for on in (False, True))
        compare("the sandbox, in both seats", [outside, inside], SHORT)
        compare(
            "the sandbox, against greedy", [[b[0], greedy_bot] for b in (outside, inside)], SHORT
        )
        asking = [start(ASKING), start(ASKING)]
        compare("history", [outside, asking], SHORT)
        compare("history, to 200 points", [outside, asking], LONG)
