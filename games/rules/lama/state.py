from dataclasses import dataclass, field

from games.engine.options import Options


@dataclass(slots=True, kw_only=True)
class LamaState:
    options: Options
    seed: str
    scores: list[int]
    round: int = 0
    to_move: int | None = None
    last_played: int = 0
    """The seat that last played a card; until one does, the round's starter."""
    hands: list[list[str]] = field(default_factory=list)
    quit: list[bool] = field(default_factory=list)
    discards: list[str] = field(default_factory=list)
    stock: list[str] = field(default_factory=list)
