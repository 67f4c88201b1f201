"""Running a tournament again, with an export's records in place of its players."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any
from uuid import UUID

from games.engine.options import clean_options
from tournaments.formats.schedule import Leg, ScheduledMatch, ScheduledRotation
from tournaments.standings.outcome import Outcome
from tournaments.verification.documents import Document, VerificationError, compare, expect, within
from tournaments.verification.header import game_of, state_of
from tournaments.verification.records import check_record


class Rerun:
    """An export's tournament, played again. It holds one record, and one leg's places."""

    def __init__(self, header: Document, records: Iterator[Document]) -> None:
        with within(header.where):
            self.state = state_of(header.content)
            self.header, self.tournament = header.content, header.content["tournament"]
            self._known_options = game_of(self.tournament).options
            self.options = clean_options(self._known_options, self.tournament["options"])
        self.actions = list(self.header["actions"])
        self.dropped = {
            self.state.names.index(action["player"])
            for action in self.actions
            if action["action"] == "disqualify"
        }
        self.matches = self.moves = 0
        self._records = records
        self._upcoming = next(records, None)

    def check(self) -> None:
        """Raises a `VerificationError` at the first thing that is wrong."""
        self._apply_actions()
        while (leg := self.state.draws.open_leg) and self._play(leg):
            self._apply_actions()
        if self._upcoming:
            raise VerificationError(
                f"{self._upcoming.where}: The schedule has no such match at this point."
            )
        with within("The actions"):
            compare(self.header, {"actions": self.state.actions()}, "the schedule allows")
        with within("The tournament"):
            compare(self.tournament, self._summary(), "the records and actions give")
        _compare_standings(self.header["standings"], self.state.standings())
        with within("The verdicts"):
            stated = {"verdicts": self.header.get("verdicts")}
            compare(stated, {"verdicts": self.state.verdicts()}, "the records give")

    def _apply_actions(self) -> None:
        draws = self.state.draws
        while self.actions and self.actions[0]["legs_closed"] == draws.closed:
            action = self.actions.pop(0)
            entrant = self.state.names.index(action["player"])
            draws.depart(entrant, disqualified=action["action"] == "disqualify")

    def _play(self, leg: Leg) -> bool:
        """Count the leg's records and close it. False if a cancellation cut it short."""
        results, is_whole = [], True
        for rotation in self.state.format.schedule(leg):
            outcomes = self._outcomes_of(rotation)
            if len(outcomes) < len(rotation.entrants):
                is_whole = False
                if self._upcoming is None:
                    break
                continue
            results.append((rotation, [outcome.places for outcome in outcomes]))
            if self.dropped.isdisjoint(rotation.entrants):
                self.state.count([(rotation, outcomes)])
        if is_whole:
            self.state.format.finish_leg(leg, results)
        return is_whole

    def _outcomes_of(self, rotation: ScheduledRotation) -> list[Outcome]:
        tournament, outcomes = self.tournament, []
        duplicate = tournament["deals"] == "duplicate"
        matches = rotation.matches(UUID(tournament["id"]), tournament["seed"], duplicate=duplicate)
        for scheduled in matches:
            if self._upcoming and _id_of(self._upcoming) == str(scheduled.id):
                with within(f"{self._upcoming.where}, match {scheduled.label}"):
                    outcomes.append(self._outcome_of(self._upcoming.content, scheduled))
                self._upcoming = next(self._records, None)
            elif tournament["status"] == "finished":
                where = self._upcoming.where if self._upcoming else "The end of the file"
                raise VerificationError(
                    f"{where}: Match {scheduled.label} ({scheduled.id}) is missing here."
                )
        return outcomes

    def _outcome_of(self, record: dict[str, Any], scheduled: ScheduledMatch) -> Outcome:
        players = [self.state.names[entrant] for entrant in scheduled.lineup]
        expected = {"seed": scheduled.seed, "players": players, "game": self.tournament["game"]}
        if any(versions := [self.state.versions.get(name) for name in players]):
            expected["versions"] = versions
        compare(record, expected, "the tournament gives")
        # Compared with their defaults filled in, as the game may since have gained an option.
        expect(record, {"options": dict})
        options = clean_options(self._known_options, record["options"])
        compare({"options": options}, {"options": self.options}, "the tournament gives")
        referee = check_record(record)
        if record["result"] is None:
            raise VerificationError("The moves stop before the match is over.")
        self.matches += 1
        self.moves += referee.turn
        return Outcome.of(referee)

    def _summary(self) -> dict[str, Any]:
        names, draws = self.state.names, self.state.draws
        return {
            "progress": {"finished": self.matches, "total": self.state.format.total_matches()},
            "withdrawn": [names[entrant] for entrant in sorted(draws.gone - draws.disqualified)],
            "disqualified": [names[entrant] for entrant in sorted(draws.disqualified)],
        }


def _id_of(record: Document) -> object:
    with within(record.where):
        expect(record.content, {"id": str})
    return record.content["id"]


def _compare_standings(
    stated: Sequence[Mapping[str, Any]], actual: Sequence[Mapping[str, Any]]
) -> None:
    for number, (row, true_row) in enumerate(zip_longest(stated, actual), 1):
        if row is None or true_row is None:
            raise VerificationError(
                f"Standings row {number} is {'missing' if row is None else 'one too many'}."
            )
        with within(f"Standings row {number} ({true_row['player']})"):
            compare(row, true_row, "the records give")
