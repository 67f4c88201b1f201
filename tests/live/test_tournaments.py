"""Tournaments with real workers, which finish their shares in no fixed order."""

import json

import pytest

from tests.support.api import eventually, ok
from tests.support.work import work
from tests.tournaments.cups import SHORT, control, path, remove, run_verify
from tournaments.services.dropping import ROTATIONS_A_STEP

pytestmark = pytest.mark.slow


def finished_export(server, cup):
    eventually(lambda: server.api.tournament(cup)["status"] == "finished")
    content = server.api.get(path(cup, "export.jsonl")).content
    result = run_verify(content)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in content.splitlines()]


def test_workers_give_the_standings_that_one_process_gives(server, organiser):
    def begin(api):
        return [
            api.new_tournament(
                "careful", "random", "greedy", format=format, rotations=n, seed="1", options=SHORT
            )
            for format, n in [("gauntlet", 20), ("swiss", 4), ("knockout", 4)]
        ]

    shared, alone = begin(server.organiser), begin(organiser)
    work()

    for there, here in zip(shared, alone, strict=True):
        header = finished_export(server, there)[0]
        report = ok(organiser.get(path(here, "standings/")))
        assert header["standings"] == report["standings"]
        assert header.get("verdicts") == report.get("verdicts")


def test_a_dead_bot_holds_nobody_up(server, new_player):
    dead = new_player()
    cup = server.organiser.new_tournament(
        dead.name, "greedy", "random", rotations=15, move_seconds=0.1, options={"target_score": 20}
    )
    control(server.organiser, cup, "pause")
    control(server.organiser, cup, "resume")

    header, *records = finished_export(server, cup)
    last = header["standings"][-1]
    assert (last["player"], last["matches"], len(records)) == (dead.name, 60, 90)
    assert any(not record["moves"] for record in records)


def test_the_standings_wait_for_a_large_disqualification(server):
    rotations = ROTATIONS_A_STEP + 100
    cup = server.organiser.new_tournament("greedy", "random", rotations=rotations, options=SHORT)
    eventually(lambda: server.api.tournament(cup)["status"] == "finished")
    remove(server.organiser, cup, "random")
    assert [(row["player"], row["matches"]) for row in server.api.standings(cup)] == [("greedy", 0)]
