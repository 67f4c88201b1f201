"""An arena's matches and their totals. The seed alone decides every match."""

import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from typing import NamedTuple, Self

from games.arena.parallel import in_parallel
from games.arena.timing import Timing, TimingRow
from games.bots.autoplay import BotMatch, Fault, seat_contexts
from games.bots.bot import Bot
from games.bots.interleaving import play_all
from games.bots.loading import check_plays, running_bot
from games.bots.process.settings import BotSettings
from games.engine.errors import BadOptions
from games.engine.game import AnyGame
from games.engine.options import Options, clean_options
from games.engine.record import Record, record
from games.engine.referee import Referee
from games.engine.scoring import ScoreRow, Tally, score, standings
from games.engine.seating import match_seed, seatings
from games.engine.sequential import SequentialTest
from games.rules import find_game
from players.common.text import printable


class ArenaMatch(NamedTuple):
    record: Record
    faults: list[Fault]
    timings: Sequence[Timing] = ()
    """By seat."""
    game_error: str = ""
    """Why the match was stopped, if the game failed."""


@dataclass(frozen=True, kw_only=True)
class Arena:
    game: AnyGame
    options: Options
    bots: Mapping[str, str | Bot]
    """Each seat's bot, or what `load_bot` takes for it, by player name."""
    seed: str
    rotations: int
    duplicate: bool = False
    """Whether a rotation's matches share their deals."""
    match_seconds: float | None = None
    """Each seat's time bank."""
    settings: BotSettings

    @classmethod
    def of(
        cls,
        game_name: str | PathLike[str],
        bots: Mapping[str, str | Bot],
        *,
        matches: int,
        seed: str | None,
        options: Mapping[str, object],
        duplicate: bool,
        settings: BotSettings,
        match_seconds: float | None = None,
    ) -> Self:
        """Check a user's choices, and round `matches` up to whole rotations."""
        game = find_game(game_name)
        game.check_seats(len(bots))
        for bot in bots.values():
            check_plays(bot, game)
        if match_seconds is not None and not 0 < match_seconds < math.inf:
            raise BadOptions({"match_seconds": "Must be a positive number of seconds."})
        return cls(
            game=game,
            options=clean_options(game.options, options),
            bots=bots,
            seed=secrets.token_hex(4) if seed is None else seed,
            rotations=math.ceil(matches / len(bots)),
            duplicate=duplicate,
            match_seconds=match_seconds,
            settings=settings,
        )

    @property
    def matches(self) -> int:
        return self.rotations * len(self.bots)

    def run(self, jobs: int) -> AbstractContextManager[Iterator[ArenaMatch]]:
        """The matches, in the same order however many processes play them."""
        return in_parallel(self.play, self.matches, jobs)

    def play(self, numbers: range) -> Generator[ArenaMatch, None, None]:
        """These matches, played in this process."""
        with ExitStack() as stack:
            bots = {
                name: stack.enter_context(running_bot(spec, self.settings))
                for name, spec in self.bots.items()
            }
            played = play_all(self._deal(number, bots) for number in numbers)
            for number, match in zip(numbers, played, strict=True):
                name, players = f"arena-{number + 1}", self._players(number)
                timings = [Timing.of_match(context.move_times) for context in match.contexts]
                error = str(match.referee.game_error or "")
                yield ArenaMatch(record(match.referee, name, players), match.faults, timings, error)

    def _deal(self, number: int, bots: dict[str, Bot]) -> BotMatch:
        rotation, match = divmod(number, len(bots))
        seed = match_seed(self.seed, 0, 0, rotation, 0 if self.duplicate else match)
        referee = Referee.start(self.game, len(bots), self.options, seed)
        seated = [bots[name] for name in self._players(number)]
        contexts = seat_contexts(
            referee, shared_deal=self.duplicate, match_seconds=self.match_seconds
        )
        return BotMatch(referee, seated, contexts)

    def _players(self, number: int) -> Sequence[str]:
        rotation, match = divmod(number, len(self.bots))
        return seatings(list(self.bots), rotation)[match]


class ArenaTotals:
    """Sums an arena's matches, which must be added in their order."""

    def __init__(self) -> None:
        self.matches = self.moves = self.game_errors = 0
        self.faults: Counter[str] = Counter()
        self.timings: dict[str, Timing] = defaultdict(Timing)
        self._tallies: dict[str, Tally] = defaultdict(Tally)
        self._rotation: dict[str, list[tuple[list[int], int]]] = defaultdict(list)

    def add(self, played: ArenaMatch) -> None:
        players, result = list(map(str, played.record["players"])), played.record["result"]
        assert result
        self.matches += 1
        self.game_errors += bool(played.game_error)
        self.moves += len(played.record["moves"])
        self.faults.update(players[fault.seat] for fault in played.faults)
        for name, timing in zip(players, played.timings, strict=False):
            self.timings[name] = self.timings[name].plus(timing)
        for seat, name in enumerate(players):
            self._rotation[name].append((result["places"], seat))
            if len(self._rotation[name]) >= len(players):
                self._tallies[name].add_rotation(self._rotation.pop(name))

    def first_faults(self, played: ArenaMatch, most: int) -> Iterator[tuple[str, Fault]]:
        """The faults of a match not yet added that are among the first `most` of their bots."""
        for seat, name in enumerate(map(str, played.record["players"])):
            own = [fault for fault in played.faults if fault.seat == seat]
            yield from ((name, fault) for fault in own[: max(0, most - self.faults[name])])

    def first_game_error(self, played: ArenaMatch) -> str | None:
        """The report on a match not yet added, if it is the first that the game's error stopped."""
        if self.game_errors or not played.game_error:
            return None
        name, turn = played.record["id"], len(played.record["moves"])
        return printable(f"{name} was stopped at turn {turn}, as a tie. {played.game_error}")

    def timing_rows(self) -> dict[str, TimingRow]:
        return {name: timing.row() for name, timing in self.timings.items()}

    def standings(self) -> list[ScoreRow]:
        """Of all that has been added. A rotation that is not whole ends here."""
        while self._rotation:
            name, results = self._rotation.popitem()
            self._tallies[name].add_rotation(results)
        return standings(self._tallies)


def until_decided(
    matches: Iterator[ArenaMatch], challenger: str, test: SequentialTest
) -> Iterator[ArenaMatch]:
    """The matches of two bots, up to the end of the rotation that gives the test its verdict."""
    while test.verdict == "undecided" and (rotation := list(islice(matches, 2))):
        test.add(sum(_score_of(challenger, played.record) for played in rotation) / 2)
        yield from rotation


def _score_of(player: str, finished: Record) -> float:
    assert finished["result"]
    return float(score(finished["result"]["places"], finished["players"].index(player)))


def distinct_names(labels: Sequence[str]) -> list[str]:
    """A name for each seat's bot: `greedy`, then `greedy#2` for the same again."""
    names: list[str] = []
    for label in labels:
        name, copy = printable(label), 1
        while name in names:
            copy += 1
            name = f"{printable(label)}#{copy}"
        names.append(name)
    return names
