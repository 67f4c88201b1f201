"""What one process has been told of each match, so that it is sent every event just once."""

import time
from typing import Any, NamedTuple

from games.bots.bot import SeatContext

MOST_MATCHES = 1000
QUIET_SECONDS = 600
"""A match is forgotten after this long without a turn. It may have ended elsewhere."""


class SentEvents(NamedTuple):
    context: SeatContext
    events: int
    at: float


class HistoryTracker:
    def __init__(self) -> None:
        self._sent: dict[str, SentEvents] = {}
        """By the context's id. The least recently used comes first."""

    def unsent(self, context: SeatContext) -> dict[str, Any]:
        """A request's `match` and `events`, and any matches that the process is to `forget`."""
        sent, now = self._sent.pop(context.id, None), time.monotonic()
        if sent and context.continues(sent.context, sent.events):
            known, forget = sent.events, []
        else:
            known, forget = 0, [context.id] if sent else self._make_room(now)
        events = context.events_since(known)
        self._sent[context.id] = SentEvents(context, known + len(events), now)
        return {"match": context.id, "events": events} | ({"forget": forget} if forget else {})

    def _make_room(self, now: float) -> list[str]:
        stale = [
            match
            for match, sent in self._sent.items()
            if sent.context.is_over or now - sent.at > QUIET_SECONDS
        ]
        if not stale and len(self._sent) >= MOST_MATCHES:
            stale = [next(iter(self._sent))]
        for match in stale:
            del self._sent[match]
        return stale
