"""Tournaments of hosted bots, from the start to the standings."""

from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Job, Match
from players.models import RatingPeriod
from players.services.ratings import Rerating
from tests.support.records import replayed
from tests.support.work import EndlessLease, deliver, work
from tests.tournaments.cups import bots, export, new_cup, path, schedule_only, verified
from tournaments.formats import FORMATS
from tournaments.models import Rotation, Tournament
from tournaments.services import batches, running, scheduling

HOUSE = ["random", "greedy", "careful"]


class OneRotationAtATime(EndlessLease):
    """A lease that has no time to spare."""

    def has_time(self):
        return False


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("lama", 2, {"round_limit": 1}),
        ("lama", 6, {"round_limit": 1}),
        ("idiot", 3, {"move_limit": 50}),
    ],
)
def test_it_finishes_and_its_export_proves_it(organiser, format, game, seats, options):
    entrants = bots(organiser, seats + 1, "greedy")
    cup = new_cup(
        organiser, *entrants, format=format, game=game, seats=seats, options=options, rotations=1
    )
    work()

    header, *records = verified(organiser, cup)
    assert header["tournament"] == organiser.tournament(cup)
    assert header["tournament"]["status"] == "finished"
    assert header["standings"] == organiser.standings(cup)
    assert len(records) == cup["progress"]["total"] == Match.objects.count()


def test_stored_matches_equal_their_replay(organiser):
    cup = new_cup(organiser, *HOUSE, seats=3, rotations=2)
    work()

    for record in export(organiser, cup)[1:]:
        assert record == organiser.record(record)
        assert replayed(record).view(None) == organiser.match(record)["view"]


def test_the_seed_example(organiser):
    cup = new_cup(organiser, "random", "greedy", seed="example")
    work()

    first = export(organiser, cup)[1]
    assert first["seed"] == "42030ffa8c0c02c9136c94b1e84d11c39d364cc3d756820869717d89e4905f4e"
    assert (first["players"], organiser.match(first)["chosen_seed"]) == (["random", "greedy"], True)


@pytest.mark.parametrize("format", FORMATS)
def test_the_order_and_repetition_of_jobs_change_nothing(organiser, format):
    settings = {"format": format, "seed": "same", "rotations": 9 if format == "gauntlet" else 2}
    orderly = new_cup(organiser, *HOUSE, **settings)
    work()

    chaotic, rng, seen = new_cup(organiser, *HOUSE, **settings), Random(format), []
    while jobs := list(Job.objects.order_by("pk")):
        seen.append(rng.choice(jobs))
        deliver(seen[-1])
        deliver(rng.choice(seen))  # a message that comes twice
        again = rng.choice(seen)  # and work that is done twice, as after a lost lease
        service = running.advance if again.target == chaotic["id"] else batches.play_batch
        service(again.target, OneRotationAtATime())

    first, second = (organiser.get(path(cup, "standings/")).json() for cup in (orderly, chaotic))
    assert first == second
    first, second = (export(organiser, cup)[1:] for cup in (orderly, chaotic))
    assert [record["moves"] for record in first] == [record["moves"] for record in second]


def test_a_batch_that_two_workers_play_at_once_is_stored_once(organiser):
    cup = new_cup(organiser, "random", "greedy")
    schedule_only()
    batch = str(Rotation.objects.get().batch)

    class Overtaken(OneRotationAtATime):
        def has_time(self):
            batches.play_batch(batch, OneRotationAtATime())

    batches.play_batch(batch, Overtaken())
    work()
    assert len(verified(organiser, cup)[1:]) == Match.objects.count() == 2


def test_the_schedule_is_written_as_it_is_needed(organiser, monkeypatch):
    monkeypatch.setattr(scheduling, "ROTATIONS_AHEAD", 4)
    cup = new_cup(organiser, *HOUSE, rotations=5)
    schedule_only()
    assert (Rotation.objects.count(), Match.objects.count()) == (4, 0)

    work()
    assert len(verified(organiser, cup)[1:]) == 30


def test_a_gauntlet_stops_early_and_says_why(organiser):
    cup = new_cup(organiser, "careful", "random", format="gauntlet", options={}, seed="1")
    work()

    header, *records = verified(organiser, cup)
    (verdict,) = organiser.get(path(cup, "standings/")).json()["verdicts"]
    assert (verdict["opponent"], verdict["verdict"]) == ("random", "better")
    assert verdict["decided_after"] <= verdict["matches"] == len(records) < 100
    assert header["tournament"]["progress"] == {"finished": len(records), "total": len(records)}


def test_reading_standings_touches_no_match_and_no_rotation(organiser, anyone):
    cup = new_cup(organiser, *HOUSE, rotations=3)
    work()

    with CaptureQueriesContext(connection) as queries:
        assert [row["matches"] for row in anyone.standings(cup)] == [12, 12, 12]
    sql = " ".join(query["sql"] for query in queries)
    assert "tournaments_scoreboard" in sql
    assert "games_match" not in sql
    assert "tournaments_rotation" not in sql


def test_a_rated_tournament_gives_the_leaderboard_its_matches_in_schedule_order(
    organiser, monkeypatch
):
    given, add = [], Rerating.add
    monkeypatch.setattr(
        Rerating, "add", lambda self, match: (given.append(match), add(self, match))
    )
    cup = new_cup(organiser, *HOUSE, rated=True, rotations=2)
    new_cup(organiser, *HOUSE)
    work()

    tournament = Tournament.objects.get(pk=cup["id"])
    name = {entry.player_id: entry.player.name for entry in tournament.ordered_entries}
    assert [([*map(name.get, ids)], places) for ids, places in given] == [
        (record["players"], record["result"]["places"]) for record in export(organiser, cup)[1:]
    ]
    assert RatingPeriod.objects.get().tournament_id == tournament.pk
