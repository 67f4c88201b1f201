"""Reaching a past turn of a match at a cost that does not grow with the match's length."""

from collections.abc import Iterator, Sequence

from games.engine.game import Event
from games.engine.referee import Referee
from games.engine.replay import History
from games.engine.snapshot import resume, snapshot
from games.models import Checkpoint, Match

STRIDE = 100
"""The turns from one checkpoint to the next."""


def note_passed(matches: Sequence[Match]) -> None:
    """Store a checkpoint for each match that has just passed a multiple of `STRIDE` turns."""
    passed = [match for match in matches if match.referee.turn // STRIDE > match.turn // STRIDE]
    _store([_checkpoint(match, match.referee) for match in passed])


def position_at(match: Match, turn: int) -> Referee:
    """A new referee for the match as it stood after `turn` moves."""
    history = History.of(match.referee).until(turn)
    earlier = match.checkpoints.filter(turn__lte=turn).order_by("turn")
    nearest = earlier.last() if turn >= STRIDE else None
    start, saved = (nearest.turn, nearest.snapshot) if nearest else (0, "")
    referee = resume(history.until(start), saved)
    # Hosted bots' moves are stored many at a time, which leaves gaps. The first reader fills them.
    has_gap, found = turn - start > 2 * STRIDE, []
    for _event in history.events_from(referee):
        if has_gap and referee.turn % STRIDE == 0:
            found.append(_checkpoint(match, referee))
    _store(found)
    return referee


def events_from(match: Match, turn: int) -> Iterator[Event]:
    """The events of this turn and of all that follow."""
    return History.of(match.referee).events_from(position_at(match, turn))


def _checkpoint(match: Match, referee: Referee) -> Checkpoint:
    return Checkpoint(match=match, turn=referee.turn, snapshot=snapshot(referee))


def _store(checkpoints: list[Checkpoint]) -> None:
    if checkpoints:
        Checkpoint.objects.bulk_create(checkpoints, ignore_conflicts=True)
