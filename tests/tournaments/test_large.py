"""What grows with a tournament is done in steps, outside its lock, or not at all."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Job
from games.services import leases
from players.models import RatingPeriod
from players.services.ratings import ranked
from tests.support.api import ok, refused
from tests.support.work import EndlessLease, deliver, work
from tests.tournaments.cups import bots, control, new_cup, path, remove, rows, verified
from tournaments.models import Entry, Rotation, Stage, Tournament
from tournaments.services import dropping, ratings, running
from tournaments.standings.state import TournamentState


def ratings_now():
    return list(ranked("lama").values_list("player", "mu", "sigma", "matches"))


def play_until(condition):
    while not condition():
        deliver(Job.objects.earliest("pk"))


def report(api, cup):
    return ok(api.get(path(cup, "standings/")))


@pytest.mark.parametrize("max_matches", [1, 16])
def test_an_idle_tournament_is_only_read(organiser, max_matches):
    organiser.new_player("thinker", max_matches=max_matches)
    new_cup(organiser, "thinker", *bots(organiser, 3), format="swiss")
    work()

    with CaptureQueriesContext(connection) as queries:
        running.sweep()
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not any("scoreboard" in query["sql"] or " FOR " in query["sql"] for query in queries)


def test_its_page_is_worked_out_once_for_each_change(organiser, client, monkeypatch):
    cup = new_cup(organiser, "random", "greedy", "careful", format="swiss")
    work()
    first = client.get(f"/tournaments/{cup['id']}/").text
    with monkeypatch.context() as patch:
        patch.delattr(TournamentState, "__init__")
        assert client.get(f"/tournaments/{cup['id']}/").text == first
    remove(organiser, cup, "careful")
    assert "not counted: careful" in client.get(f"/tournaments/{cup['id']}/").text


def test_a_disqualification_drops_a_bounded_number_in_its_request(organiser, monkeypatch):
    monkeypatch.setattr(dropping, "ROTATIONS_A_STEP", 2)
    settings = {"seed": "same", "rotations": 3, "seats": 3}
    house, others = ["random", "greedy", "careful"], bots(organiser, 2)
    cup, without = (
        new_cup(organiser, *house, *others, **settings),
        new_cup(organiser, *house, **settings),
    )
    work()

    for name in others:
        remove(organiser, cup, name)
    assert Rotation.objects.filter(stage=Stage.DROPPED).count() == 4
    for results in ("standings/", "standings.csv", "export.jsonl"):
        refused(organiser.get(path(cup, results)), 503, "unavailable")
    assert "figures will change" in organiser.get(f"/tournaments/{cup['id']}/").text
    work()
    assert report(organiser, cup) == report(organiser, without)
    verified(organiser, cup)


def test_two_disqualifications_may_overlap(organiser, monkeypatch):
    settings, house = {"seed": "same", "seats": 3}, ["random", "greedy", "careful"]
    cup = new_cup(organiser, *house, *bots(organiser, 2), **settings)
    without = new_cup(organiser, *house, **settings)
    work()
    get_tournament = dropping.get_tournament

    def read_just_before_the_second(pk):
        tournament = get_tournament(pk)
        assert tournament.dropping
        with monkeypatch.context() as patch:
            patch.setattr(dropping, "drop_some", lambda _pk: None)
            remove(organiser, cup, "random-1")
        return tournament

    with monkeypatch.context() as patch:
        patch.setattr(dropping, "get_tournament", read_just_before_the_second)
        remove(organiser, cup, "random-0")
    work()
    assert report(organiser, cup) == report(organiser, without)


def test_what_an_older_version_dropped_is_not_dropped_twice(organiser):
    cup = new_cup(organiser, "random", "greedy", *bots(organiser, 2), seed="same")
    without = new_cup(organiser, "random", "greedy", seed="same")
    work()
    remove(organiser, cup, "random-0")
    Rotation.objects.update(stage=Stage.COUNTED)
    remove(organiser, cup, "random-1")
    assert report(organiser, cup) == report(organiser, without)


def test_a_tournament_does_not_finish_before_its_standings_are_right(organiser, monkeypatch):
    monkeypatch.setattr(dropping, "ROTATIONS_A_STEP", 1)
    cup = new_cup(organiser, "random", "greedy", "careful", rotations=4, rated=True)
    play_until(
        lambda: (
            not Rotation.objects.filter(stage=Stage.WAITING).exists() and Rotation.objects.exists()
        )
    )
    control(organiser, cup, "pause")  # which counts what was played
    control(organiser, cup, "resume")
    remove(organiser, cup, "careful")
    play_until(lambda: organiser.tournament(cup)["status"] == "finished")

    assert not Entry.objects.filter(dropping=True).exists()
    assert [row[-1] for row in ratings_now()] == [8, 8]
    verified(organiser, cup)


def test_ratings_are_worked_out_in_steps_and_come_out_the_same(organiser, monkeypatch):
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    cup = new_cup(organiser, "random", "greedy", "careful", rotations=2, rated=True)
    play_until(lambda: Tournament.objects.get().scoreboard.rating)
    assert (ratings_now(), organiser.tournament(cup)["status"]) == ([], "running")
    work()

    in_steps = ratings_now()
    assert ratings.rebuild("lama") == 1
    assert ratings_now() == in_steps != []


@pytest.mark.parametrize("change", ["another tournament", "a disqualification"])
def test_they_begin_again_if_what_they_began_from_changes(organiser, monkeypatch, change):
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    cup = new_cup(organiser, "random", "greedy", "careful", rotations=2, rated=True)
    play_until(lambda: Tournament.objects.get().scoreboard.rating)
    if change == "a disqualification":
        remove(organiser, cup, "random")
    else:
        Job.objects.all().delete()
        new_cup(organiser, "random", "greedy", rated=True)
        play_until(RatingPeriod.objects.exists)
    work()

    in_steps = ratings_now()
    ratings.rebuild("lama")
    assert (ratings_now(), organiser.tournament(cup)["status"]) == (in_steps, "finished")


@pytest.mark.slow
def test_a_run_of_small_tournaments_cannot_keep_a_large_one_from_finishing(organiser, monkeypatch):
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    large = new_cup(organiser, "random", "greedy", rotations=3, rated=True)
    play_until(lambda: Tournament.objects.get().scoreboard.rating)
    for _ in range(6):
        new_cup(organiser, "random", "greedy", rated=True)
        while job := Job.objects.exclude(target=large["id"]).first():
            deliver(job)
        running.advance(large["id"], leases.Lease(0, uuid4()))
    assert organiser.tournament(large)["status"] == "finished"
    work()
    assert RatingPeriod.objects.count() == 7


@pytest.mark.parametrize("change", ["cancel", "withdraw"])
def test_a_draw_is_not_stored_if_the_tournament_changed_meanwhile(organiser, owner, change):
    owner.new_player("leaver", bot="careful", invitable=True)
    cup = new_cup(organiser, "leaver", *bots(organiser, 3), format="swiss")
    play_until(
        lambda: (
            Rotation.objects.exists() and not Rotation.objects.filter(stage=Stage.WAITING).exists()
        )
    )

    class Meddling(EndlessLease):
        def renew(self):
            if change == "withdraw":
                remove(owner, cup, "leaver")
            else:
                organiser.post(path(cup, "cancel/"))

    control(organiser, cup, "pause")
    running.advance(cup["id"], Meddling())
    organiser.post(path(cup, "resume/"))
    work()
    verified(organiser, cup)
    assert rows(organiser, cup)["leaver"]["matches"] == 2
