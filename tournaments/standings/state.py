from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, cast

from games.engine.ranking import places
from games.engine.scoring import row_of
from tournaments.formats import ALL_FORMATS
from tournaments.formats.balanced import Balanced
from tournaments.formats.gauntlet import Gauntlet
from tournaments.formats.schedule import DrawState, Plan
from tournaments.standings.bradley_terry import schedule_corrections
from tournaments.standings.shapes import Action, Encounters, HeadToHead, Report, Standing, Verdict
from tournaments.standings.totals import EntrantTotals, RotationResult, add_rotations


class TournamentState:
    """A tournament's draws and sums. Its size follows the entrants, not the matches."""

    def __init__(
        self,
        format: str,
        plan: Plan,
        names: Sequence[str],
        saved: Mapping[str, Any],
        versions: Mapping[str, int] | None = None,
    ) -> None:
        self.names, self.versions = names, versions or {}
        self.format = ALL_FORMATS[format](plan, DrawState.load(saved.get("course", {})))
        self._saved_totals = saved.get("sheets") or [EntrantTotals().dump() for _ in names]

    @property
    def draws(self) -> DrawState:
        return self.format.draws

    @cached_property
    def totals(self) -> list[EntrantTotals]:
        """By entrant."""
        return [EntrantTotals.load(each) for each in self._saved_totals]

    def dump(self) -> dict[str, Any]:
        return {"course": self.draws.dump(), "sheets": [each.dump() for each in self.totals]}

    def count(self, rotations: Iterable[RotationResult]) -> None:
        disqualified = self.draws.disqualified
        add_rotations(self.totals, (r for r in rotations if disqualified.isdisjoint(r[0].entrants)))

    def subtract(self, parts: Mapping[int, EntrantTotals]) -> None:
        """Take rotations that were counted out again. `parts` is their totals, by entrant."""
        for entrant, part in parts.items():
            self.totals[entrant].subtract(part)

    def report(self) -> Report:
        report: Report = {"standings": self.standings(), "head_to_head": self.head_to_head()}
        if (verdicts := self.verdicts()) is not None:
            report["verdicts"] = verdicts
        return report

    def standings(self) -> list[Standing]:
        """The rows, by the format's ranking and then by score. Rows level on both share a rank."""
        ranked, keys, columns = self._ranked(), self.format.rank_keys(), self.format.columns()
        means = [each.tally.mean for each in self.totals]
        if corrections := self._corrections():
            means = [
                mean if mean is None else mean + Fraction(more)
                for mean, more in zip(means, corrections, strict=True)
            ]
        ranks = places([(keys[e], means[e] is None, -(means[e] or 0)) for e in ranked])
        rows = [
            cast(Standing, {**self._row(entrant, rank), **columns[entrant]})
            for entrant, rank in zip(ranked, ranks, strict=True)
        ]
        for entrant, row in zip(ranked, rows, strict=True) if corrections else ():
            _correct(row, corrections[entrant])
        rows.sort(key=lambda row: (row["rank"], row["player"]))
        for row, below in pairwise(rows):
            row["close_to_next"] = _overlap(row, below)
        for row in rows if self.versions else ():
            row["version"] = self.versions.get(row["player"])
        return rows

    def head_to_head(self, only: Container[str] | None = None) -> HeadToHead:
        """How each entrant, or each that is named in `only`, has fared against its opponents."""
        return {
            self.names[entrant]: {
                self.names[int(opponent)]: _encounters(*counts)
                for opponent, counts in sorted(self.totals[entrant].against.items())
            }
            for entrant in self._ranked()
            if only is None or self.names[entrant] in only
        }

    def verdicts(self) -> list[Verdict] | None:
        if not isinstance(self.format, Gauntlet):
            return None
        return [
            Verdict(
                opponent=self.names[duel.opponent],
                verdict=duel.verdict,
                matches=duel.matches,
                decided_after=duel.decided_after,
            )
            for duel in self.format.opponent_results()
        ]

    def actions(self) -> list[Action]:
        return [
            Action(
                action="disqualify" if departure["disqualified"] else "withdraw",
                player=self.names[departure["entrant"]],
                legs_closed=departure["legs_closed"],
            )
            for departure in self.draws.departures
        ]

    def _ranked(self) -> list[int]:
        return sorted(set(range(len(self.names))) - self.draws.disqualified)

    def _corrections(self) -> list[float]:
        """By entrant, what its opponents' strength adds to its score. Empty in other formats."""
        if not isinstance(self.format, Balanced):
            return []
        pairs = sorted(
            (entrant, int(opponent), ahead, level, behind)
            for entrant, totals in enumerate(self.totals)
            for opponent, (ahead, level, behind) in totals.against.items()
            if entrant < int(opponent)
        )
        return schedule_corrections(len(self.names), pairs)

    def _row(self, entrant: int, rank: int) -> Standing:
        totals = self.totals[entrant]
        scored = totals.seats_with_points
        return {
            **row_of(self.names[entrant], totals.tally, rank),  # type: ignore[typeddict-item]
            "matches": totals.matches,
            "mean_points": totals.points / scored if scored else None,
            "times_last": totals.times_last,
            "forced_moves": totals.forced_moves,
            "forfeits": totals.forfeits,
            "withdrawn": entrant in self.draws.gone,
            "close_to_next": False,
        }


def _correct(row: Standing, correction: float) -> None:
    """Move a row's score and its interval, and keep the plain score beside them."""
    row["raw_score"] = row["score"]
    for name in ("score", "low", "high"):
        if (value := row[name]) is not None:
            row[name] = min(1.0, max(0.0, value + correction))


def _overlap(one: Standing, other: Standing) -> bool:
    """Whether two rows' intervals overlap. A row without one could have any score."""
    lows = [row["low"] or 0.0 for row in (one, other)]
    highs = [1.0 if row["high"] is None else row["high"] for row in (one, other)]
    return max(lows) <= min(highs)


def _encounters(ahead: int, level: int, behind: int) -> Encounters:
    score = (ahead + level / 2) / (ahead + level + behind)
    return {"ahead": ahead, "level": level, "behind": behind, "score": score}
