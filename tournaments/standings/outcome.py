from typing import NamedTuple, Self

from games.engine.referee import Referee
from games.engine.replay import History


class Outcome(NamedTuple):
    """All that standings need of a finished match. Each list is by seat."""

    places: list[int]
    points: list[int | None]
    """The game's own scores, if it has any and the seat played the match to its end."""
    forced: list[int]
    forfeited: list[bool]

    @classmethod
    def of(cls, referee: Referee) -> Self:
        history, result = History.of(referee), referee.result()
        assert result, "The match is not over."
        seats = range(history.seats)
        left_at = {forfeit["seat"]: forfeit["turn"] for forfeit in history.forfeits}
        scores = None if result["reason"] == "forfeit" else result["scores"]
        forced = [0] * history.seats
        # Only a replay tells whose turn it was. Playing on for a forfeited seat does not count.
        for event in history.events() if history.forced else ():
            if event["forced"] and event["turn"] < left_at.get(event["seat"], len(history.moves)):
                forced[event["seat"]] += 1
        return cls(
            places=result["places"],
            points=[scores[seat] if scores and seat not in left_at else None for seat in seats],
            forced=forced,
            forfeited=[seat in left_at for seat in seats],
        )
