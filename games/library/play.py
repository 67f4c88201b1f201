"""What the starter kit's `play.py` does: it plays `bot.py` in this process, and reports on it."""

import argparse
import json
import random
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from types import ModuleType

from games.arena.faults import describe_fault_in
from games.arena.matches import Arena, ArenaTotals, distinct_names
from games.arena.timing import Timing
from games.bots.bot import EMPTY_BANK_SECONDS, BadBot
from games.bots.house import built_ins_for
from games.bots.loading import parse_params
from games.bots.process.choose_function import TAKES_NO_PARAMS, notes_on_defaults, takes
from games.bots.process.settings import BotSettings
from games.engine.errors import EngineError
from games.engine.record import Record, has_lost, history_of
from games.library.bots import FunctionBot
from games.rules import get_game

OWN_NAME = "bot.py"
ROW = "{:<{width}}  {:>7}  {:>5}  {:>14}"


def main(
    *,
    game: str,
    seats: int,
    options: Mapping[str, object],
    bot_seconds: float,
    match_seconds: float | None,
) -> None:
    """Play `bot.py` against each opponent in turn. The opponent takes all the other seats."""
    asked, report = _parse_arguments(), _Report()
    random.seed(asked.seed)  # for a bot that uses this module in place of its `rng`
    try:
        quick = [name for name in built_ins_for(get_game(game)) if name != "search"]
        opponents = asked.against or [n for n in quick if n != "learned" or find_spec("numpy")]
        own = _own_bot(parse_params(asked.params), bot_seconds)
        for opponent in opponents:
            names = distinct_names([OWN_NAME, *[opponent] * (seats - 1)])
            setup = Arena.of(
                game,
                dict.fromkeys(names, opponent) | {OWN_NAME: own},
                matches=asked.matches,
                seed=asked.seed,
                options=options,
                duplicate=False,
                settings=BotSettings(seconds=bot_seconds),
                match_seconds=match_seconds,
            )
            print(f"Playing {setup.matches} matches against {opponent}.", file=sys.stderr)
            report.play(opponent, setup)
    except (BadBot, EngineError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped.")
    except SystemExit as stop:
        sys.exit(f"{OWN_NAME} called exit({stop.code!r}). On the server, that counts as a failure.")
    if asked.show_lost:
        print(*(_moves_of(report.lost) if report.lost else ["bot.py lost no match."]), sep="\n")
    print(f"\n{OWN_NAME} in {get_game(game).title} with {seats} seats, seed {asked.seed}\n")
    print(*report.lines(bot_seconds, match_seconds), sep="\n")
    if not asked.against and opponents != quick:
        print("The house bot learned did not play, because it needs numpy.")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Play bot.py against the house bots.")
    add = parser.add_argument
    add("--matches", type=int, default=200, metavar="N", help="against each bot (default: 200)")
    add("--against", nargs="+", metavar="BOT", help="house bots, or files in this folder")
    add("--seed", default=secrets.token_hex(4), help="the same seed gives the same matches")
    add("--params", default="", metavar="K=V,K=V", help="values for choose's parameter params")
    add("--show-lost", action="store_true", help="print one lost match, move by move")
    asked = parser.parse_args()
    if asked.matches < 1:
        parser.error("--matches must be at least 1")
    return asked


def _own_bot(params: Mapping[str, object], seconds: float) -> FunctionBot:
    """An error in the bot's file is not caught, so that its author gets the usual traceback."""
    choose = getattr(_load(Path(OWN_NAME).resolve()), "choose", None)
    if not callable(choose):
        raise BadBot(f"{OWN_NAME} defines no function choose(view, legal_moves, rng).")
    if params and not takes(choose, "params"):
        raise BadBot(f"{OWN_NAME} could not be loaded. {TAKES_NO_PARAMS}")
    for note in notes_on_defaults(choose):
        print(note, file=sys.stderr)
    return FunctionBot(choose, seconds, params)


def _load(file: Path) -> ModuleType:
    """As a server does: pickles find the file as `__main__`, and relative imports work."""
    module, package = ModuleType("bot"), ModuleType("__bot_package__")
    module.__file__, module.__package__ = str(file), package.__name__
    package.__path__ = [str(file.parent)]
    sys.modules.update(bot=module, __bot_package__=package)
    sys.modules.update(__play__=sys.modules["__main__"], __main__=module, __mp_main__=module)
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module


class _Report:
    def __init__(self) -> None:
        self.lost: Record | None = None
        """The latest match in which another seat finished ahead of the bot."""
        self._rows = [("opponent", "matches", "score", "95% interval")]
        self._timing, self._failures = Timing(), 0

    def play(self, opponent: str, setup: Arena) -> None:
        """Play the arena's matches, and print each bot's first failure at once."""
        totals = ArenaTotals()
        with closing(setup.play(range(setup.matches))) as matches:
            for played in matches:
                for name, fault in totals.first_faults(played, 1):
                    if name != OWN_NAME or not self._failures:
                        heading = f"{name} failed at turn {fault.turn}:"
                        history = history_of(played.record, setup.game)
                        print(describe_fault_in(history, fault, heading), file=sys.stderr)
                if report := totals.first_game_error(played):
                    print(report, file=sys.stderr)
                totals.add(played)
                if has_lost(played.record, OWN_NAME):
                    self.lost = played.record
        (row,) = (each for each in totals.standings() if each["player"] == OWN_NAME)
        interval = "-" if row["low"] is None else f"{row['low']:.3f} to {row['high']:.3f}"
        self._rows.append((opponent, str(row["matches"]), f"{row['score']:.3f}", interval))
        self._timing = self._timing.plus(totals.timings[OWN_NAME])
        self._failures += totals.faults[OWN_NAME]

    def lines(self, move_limit: float, bank: float | None) -> Iterator[str]:
        width, timing = max(len(row[0]) for row in self._rows), self._timing
        yield from (ROW.format(*row, width=width) for row in self._rows)
        yield "\n" + timing.in_words(move_limit, bank)
        if timing.slowest_move > move_limit:
            yield "That is too slow. On the server, a move over the limit counts as a failure."
        if bank is not None and timing.slowest_match > bank:
            yield (
                "That is more than the time bank. When the bank is empty on the server, a move "
                f"that takes over {1000 * EMPTY_BANK_SECONDS:g} ms counts as a failure."
            )
        if self._failures:
            yield (
                f"{OWN_NAME} failed at {self._failures} of its moves. The first failure is shown "
                "above. The server does not accept a bot that fails in its check."
            )


def _moves_of(record: Record) -> Iterator[str]:
    """Every move with its effects, and what the bot could see at each of its own turns."""
    history, players = history_of(record, get_game(record["game"])), record["players"]
    referee, own_seat = history.start(), players.index(OWN_NAME)
    seating = ", ".join(f"{name} in seat {seat}" for seat, name in enumerate(players))
    yield f"\nA match that {OWN_NAME} lost, with {seating}:"
    for event in chain([None], history.events_from(referee)):
        if event:
            forced = " (forced after a failure)" if event["forced"] else ""
            effects = _fields(event, "turn", "seat", "move", "forced")
            yield f"{event['turn']:4} {players[event['seat']]}: {event['move']}{forced}{effects}"
        if referee.to_move == own_seat:
            view = _fields(referee.view(own_seat), "game", "options", "seat", "to_move")
            yield f"\n     view:{view}\n     legal moves: {', '.join(referee.legal_moves())}"
    yield f"Result:{_fields(record['result'] or {})}"


def _fields(fields: Mapping[str, object], *hidden: str) -> str:
    shown = (name for name in fields if name not in hidden)
    return "".join(f"  {name}={json.dumps(fields[name])}" for name in shown)
