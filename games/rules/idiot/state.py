from dataclasses import dataclass, field
from typing import Literal

from games.engine.options import Options
from games.rules.idiot.cards import by_worth

Phase = Literal["swap", "lead", "play"]


@dataclass(slots=True, kw_only=True)
class IdiotState:
    """Idiot's state. `known` and `burned` are kept sorted by worth, so views need not sort."""

    options: Options
    moves_left: int
    hands: list[list[str]]
    face_up: list[list[str]]
    face_down: list[list[str]]
    known: list[list[str]]
    """By seat, the cards that everyone saw go into its hand and has not seen come out."""
    stock: list[str]
    phase: Phase = "swap"
    to_move: int | None = 0
    pile: list[str] = field(default_factory=list)
    burned: list[str] = field(default_factory=list)
    out: list[int] = field(default_factory=list)
    floors: list[list[str]] = field(default_factory=list)
    """By seat, a lower bound on the worth of each unseen card that it has held since the lead."""

    def __post_init__(self) -> None:
        self.known = [by_worth(cards) for cards in self.known]
        self.burned = by_worth(self.burned)
        self.floors = self.floors or [[] for _hand in self.hands]

    def cards_left(self, seat: int) -> int:
        return len(self.hands[seat]) + len(self.face_up[seat]) + len(self.face_down[seat])
