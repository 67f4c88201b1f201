"""All that a match's page needs, packed to go inside it."""

import base64
import gzip
import json
from typing import Any

from games.bots.autoplay import move_request_at, seat_contexts
from games.bots.bot import Bot, BotFailure, SeatContext, ask
from games.engine.frames import frames_from
from games.engine.record import Record, history_of
from games.engine.referee import Referee
from games.learning.review import review
from games.rules import game_of_record
from players.common.text import printable, shortened

LONGEST_PRINTS = 5000


class ReplayedBot:
    """A bot that is asked again, and what it has printed since it was last asked."""

    def __init__(self, name: str, bot: Bot, printed: list[str]) -> None:
        self.name, self._bot, self._printed = name, bot, printed

    def answer(self, referee: Referee, seat: int, context: SeatContext) -> dict[str, str]:
        self._printed.clear()
        try:
            answer = {"move": ask(self._bot, *move_request_at(referee, seat, context))}
        except BotFailure as failure:
            answer = {"failure": str(failure)}
        return answer | {"prints": shortened(printable("".join(self._printed)), LONGEST_PRINTS)}


def packed(
    record: Record, player: str | None, replayed_bot: ReplayedBot | None, has_review: bool
) -> str:
    """Compressed, as one position differs little from the next."""
    history = history_of(record, game_of_record(record))
    referee, frames, answers = history.start(), [], {}
    contexts = seat_contexts(referee)
    for frame in frames_from(history, referee):
        frames.append(frame)
        seat = frame["view"]["to_move"]
        is_own = seat is not None and record["players"][seat] == player
        if replayed_bot and is_own and not referee.has_forfeited(seat):
            answers[referee.turn] = replayed_bot.answer(referee, seat, contexts[seat])
    payload = {
        "match": _as_shown(record, player),
        "events": [referee.event(turn) for turn in range(referee.turn)],
        "frames": frames,
        "answers": answers if replayed_bot else None,
        "review": review(history) if has_review else None,
    }
    return base64.b64encode(gzip.compress(json.dumps(payload).encode(), 6, mtime=0)).decode()


def _as_shown(record: Record, player: str | None) -> dict[str, Any]:
    """What the table reads of the API's match."""
    return {
        **record,
        "status": "finished" if record["result"] else "cancelled",
        "turn": len(record["moves"]),
        "seat": record["players"].index(player) if player else None,
    }
