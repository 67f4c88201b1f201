"""Asking bots about the same positions, to tell which of them play alike.

Most positions have one sensible move, so only those in which the house bots disagree are used.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from games.bots.autoplay import move_request_at, seat_contexts
from games.bots.bot import Bot, BotFailure, SeatContext, ask
from games.bots.house import BUILT_INS, built_ins_for
from games.engine.errors import BadMove
from games.engine.game import AnyGame
from games.engine.options import Options
from games.engine.referee import Referee

JUDGES = ("greedy", "careful", "learned")
"""The house bots that are quick and use no chance."""
MOST_FROM_A_MATCH, MOST_MOVES, MOST_MATCHES = 15, 400, 1000


class SampleMatch(NamedTuple):
    """A match up to the last of its positions that were chosen."""

    seed: str
    moves: list[str]
    turns: list[int]


class MatchSetup(NamedTuple):
    game: AnyGame
    seats: int
    options: Options

    def choose_positions(self, seed: str, wanted: int) -> list[SampleMatch]:
        """Fewer than are wanted only if the judges hardly ever disagree."""
        matches = []
        for number in range(MOST_MATCHES):
            if not wanted:
                break
            match = self._play(f"{seed}:{number}", number, min(wanted, MOST_FROM_A_MATCH))
            matches += [match] if match.turns else []
            wanted -= len(match.turns)
        return matches

    def answers(self, bot: Bot, match: SampleMatch, **limits: Any) -> Iterator[str | None]:
        """The bot's move in each of the match's positions, or None if it gave no legal one."""
        referee = Referee.start(*self, match.seed)
        contexts = seat_contexts(referee, **limits)
        for move in match.moves:
            if referee.turn in match.turns:
                yield _answer(bot, referee, contexts)
            referee.play(move)

    def _play(self, seed: str, first_mover: int, wanted: int) -> SampleMatch:
        """Each seat is played by one of the judges, and all are asked at every turn."""
        names = [name for name in JUDGES if name in built_ins_for(self.game)]
        if len(names) == 1:
            names.append("random")  # One judge alone would dispute nothing.
        referee, judges = Referee.start(*self, seed), [BUILT_INS[name].build({}) for name in names]
        contexts, disputed = seat_contexts(referee), []
        while referee.to_move is not None and referee.turn < MOST_MOVES:
            opinions = [_answer(judge, referee, contexts) for judge in judges]
            if len(set(opinions)) > 1:
                disputed.append(referee.turn)
            mover = (first_mover + referee.to_move) % len(judges)
            referee.play(opinions[mover] or referee.legal_moves()[0])
        turns = sorted(Random(seed).sample(disputed, min(wanted, len(disputed))))
        return SampleMatch(seed, referee.moves[: max(turns, default=0) + 1], turns)


def _answer(bot: Bot, referee: Referee, contexts: Sequence[SeatContext]) -> str | None:
    assert referee.to_move is not None
    request = move_request_at(referee, referee.to_move, contexts[referee.to_move])
    try:
        (after := referee.copy()).play(ask(bot, *request))
    except (BotFailure, BadMove):
        return None
    return after.moves[-1]  # in its standard spelling
