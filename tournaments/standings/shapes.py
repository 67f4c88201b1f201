"""The standings as the API and the export show them."""

from typing import Literal, NotRequired, TypedDict

from games.engine.scoring import ScoreRow
from games.engine.sequential import Finding

EXPORT_FORMAT = 1


class Standing(ScoreRow):
    mean_points: float | None
    times_last: int
    forced_moves: int
    forfeits: int
    withdrawn: bool
    close_to_next: bool
    """The results cannot tell it from the entrant in the next row."""
    points: NotRequired[float]
    buchholz: NotRequired[float]
    rounds: NotRequired[int]
    raw_score: NotRequired[float | None]
    """In a final with a time limit: `score` before it allowed for the opponents' strength."""
    version: NotRequired[int | None]
    """Only in a tournament with an uploaded bot."""


class Encounters(TypedDict):
    ahead: int
    level: int
    behind: int
    score: float


HeadToHead = dict[str, dict[str, Encounters]]


class Verdict(TypedDict):
    opponent: str
    verdict: Finding
    matches: int
    decided_after: int | None


class Action(TypedDict):
    action: Literal["withdraw", "disqualify"]
    player: str
    legs_closed: int


class Report(TypedDict):
    standings: list[Standing]
    head_to_head: HeadToHead
    verdicts: NotRequired[list[Verdict]]
