"""The tournaments that every fault disturbs, and what must be true of them afterwards.

A rated tournament cannot have a chosen seed, so two are played at once. The seeded one is compared
with an undisturbed run, and the rated one's leaderboard with what its own records work out to.
"""

import json
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

import pytest

from players.services.ratings import MODEL
from tests.faults.remote import RemotePlayer, SocketPlayer
from tests.support.api import eventually, ok
from tests.support.server import ROOT

MOVE_SECONDS = 15  # an outage has to outlast it, and a player on a busy machine must not
RULES = {"options": {"target_score": 20}, "move_seconds": MOVE_SECONDS}


class Outcome(NamedTuple):
    standings: dict
    records: list


class Play:
    def __init__(self, server, organiser):
        self.server, self.organiser, self.api = server, organiser, server.api
        self.keys = [organiser.new_player(name) for name in ("north", "south")]
        self.socket_url = None
        self.players, self.tournaments, self.struck_at = [], [], None
        organiser.new_player("uploaded", uploads=True)
        ok(
            organiser.upload(
                "uploaded", (ROOT / "examples/remembering.py").read_text(), game="lama"
            ),
            201,
        )
        eventually(lambda: ok(organiser.get("players/uploaded/"))["version"])

    def start(self):
        self.seat_players()
        new = self.organiser.new_tournament
        self.seeded = new("north", "south", "random", "uploaded", "careful", seed="faults", **RULES)
        self.rated = new("north", "uploaded", "careful", rated=True, rotations=2, **RULES)
        self.tournaments = [self.seeded, self.rated]

    def seat_players(self):
        self.north = RemotePlayer(self.keys[0])
        self.south = SocketPlayer(self.keys[1], self.socket_url or self.server.url)
        self.players += [self.north, self.south]
        self.north.start()
        self.south.start()

    def dismiss_players(self):
        for player in self.players:
            player.leave()

    def reach_the_middle(self):
        if not self.tournaments:
            self.start()
        eventually(lambda: self.north.acknowledged and self.south.acknowledged)
        eventually(lambda: self.api.tournament(self.seeded)["progress"]["finished"])

    def statuses(self):
        return {self.api.tournament(each)["status"] for each in self.tournaments}

    def struck(self):
        """Say that the fault has landed. `check` fails if a tournament was over by then."""
        self.struck_at = datetime.now(UTC)
        self._hurry()

    @contextmanager
    def outage_longer_than_the_clock(self):
        """The block starts an outage, which is kept up until a waiting turn's deadline is past."""
        deadline = datetime.fromisoformat(self.south.hold_a_turn()["deadline"])
        yield
        self.struck()
        assert self.struck_at < deadline
        time.sleep((deadline - self.struck_at).total_seconds() + 1)

    def finish(self):
        """Wait for the end, check all that needs no other run, and return the seeded `Outcome`."""
        self._hurry()
        for tournament in self.tournaments:
            eventually(partial(self._has_finished, tournament), seconds=180)
        self.dismiss_players()
        assert [surprise for player in self.players for surprise in player.surprises] == []
        seeded, rated = map(self._checked_records, self.tournaments)
        self._check_acknowledged_moves_are_recorded(seeded + rated)
        self._check_each_match_is_rated_once(rated)
        standings = ok(self.api.get(f"tournaments/{self.seeded['id']}/standings/"))
        return Outcome(standings, [record | {"id": None} for record in seeded])

    def check(self, undisturbed):
        outcome = self.finish()
        assert outcome.records == undisturbed.records
        assert outcome.standings == undisturbed.standings
        for tournament in self.tournaments:
            ended_at = datetime.fromisoformat(self.api.tournament(tournament)["ended_at"])
            assert self.struck_at < ended_at, "The fault came too late to prove anything."

    def _hurry(self):
        for player in self.players:
            player.hurrying.set()

    def _has_finished(self, tournament):
        time.sleep(0.3)  # leave the server to the players
        return self.api.tournament(tournament)["status"] == "finished"

    def _checked_records(self, tournament):
        export = self.api.get(f"tournaments/{tournament['id']}/export.jsonl").raise_for_status()
        (self.server.folder / "export.jsonl").write_bytes(export.content)
        verified = self.server.run("verify", "export.jsonl")
        assert verified.returncode == 0, verified.stdout + verified.stderr
        records = [json.loads(line) for line in export.text.splitlines()[1:]]
        for record in records:
            assert (record["forced"], record["forfeits"]) == ([], []), "A seat was timed out."
        self._check_each_match_counts_once(tournament, records)
        return records

    def _check_each_match_counts_once(self, tournament, records):
        stored = self.api.matches(tournament=tournament["id"])
        total = tournament["progress"]["total"]
        assert self.api.tournament(tournament)["progress"] == {"finished": total, "total": total}
        assert len({record["seed"] for record in records}) == len(records) == len(stored) == total
        counted = {row["player"]: row["matches"] for row in self.api.standings(tournament)}
        assert counted == Counter(name for record in records for name in record["players"])

    def _check_acknowledged_moves_are_recorded(self, records):
        moves = {record["id"]: record["moves"] for record in records}
        for player in self.players:
            for match_id, turn, move in player.acknowledged:
                if match_id not in moves:  # a match outside the tournaments
                    moves[match_id] = self.api.record({"id": match_id})["moves"]
                assert moves[match_id][turn] == move

    def _check_each_match_is_rated_once(self, records):
        skills, played = defaultdict(MODEL.rating), Counter()
        for record in records:
            names = record["players"]
            rated = MODEL.rate([[skills[name]] for name in names], record["result"]["places"])
            skills.update((name, skill) for name, [skill] in zip(names, rated, strict=True))
            played.update(names)
        leaderboard = ok(self.api.get("games/lama/leaderboard/"))["results"]
        assert {row["player"]: row["matches"] for row in leaderboard} == played
        assert {row["player"]: row["rating"] for row in leaderboard} == pytest.approx(
            {name: skill.ordinal() for name, skill in skills.items()}
        )


@contextmanager
def playing(server, organiser):
    play = Play(server, organiser)
    try:
        yield play
    finally:
        play.dismiss_players()
