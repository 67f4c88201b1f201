"""A seat in a match on a server, with as much of its history as has been needed."""

from dataclasses import dataclass, field

from games.bots.bot import SeatContext
from games.client.transport import Json, Transport
from games.engine.game import Event


@dataclass(eq=False, kw_only=True)
class RemoteSeatContext(SeatContext):
    server: Transport
    match: str
    has_ended: bool = False
    _turn: int = 0
    _events: list[Event] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        return self.has_ended

    def hear(self, match: Json) -> None:
        """Take in the match as a poll shows it, with any events from this seat's last move on."""
        self._turn = match["turn"]
        if (events := match.get("events")) and events[0]["turn"] <= len(self._events):
            self._events[events[0]["turn"] :] = events

    def events_since(self, turn: int) -> list[Event]:
        if len(self._events) < self._turn:  # after a restart or a forced move
            path = f"matches/{self.match}/events/"
            self._events += self.server.get(path, after=len(self._events))["events"]
        return self._events[turn : self._turn]
