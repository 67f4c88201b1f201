"""Pausing, cancelling, withdrawing and disqualifying."""

from functools import cache

import pytest
from django.utils import timezone

from games.models import Job, Match
from players.models import Account, RatingPeriod
from tests.support.api import ok, refused
from tests.support.work import EndlessLease, deliver, let_time_pass, work
from tests.tournaments.cups import (
    bots,
    control,
    export,
    new_cup,
    path,
    play_out,
    remove,
    resign,
    rows,
    running,
    schedule_only,
    verified,
)
from tournaments.formats import FORMATS
from tournaments.models import Rotation, Tournament
from tournaments.services import batches, entries
from tournaments.services.ratings import calculate


@pytest.fixture
def invited(owner):
    ok(owner.patch("players/north/", invitable=True))


def interrupted_batch(interruption):
    """A worker plays the only batch, and this happens before it stores the matches."""

    class Lease(EndlessLease):
        def is_interrupted(self):
            once()
            return False

    once = cache(interruption)
    schedule_only()
    batches.play_batch(str(Rotation.objects.get().batch), Lease())


def test_only_its_organiser_or_an_admin_controls_it(organiser, account, admin, anyone):
    cup, other = new_cup(organiser, "random", "greedy", start=False), account("o", organiser=True)

    for action in ("start", "pause", "resume", "cancel"):
        refused(anyone.post(path(cup, f"{action}/")), 401, "not_authenticated")
        refused(other.post(path(cup, f"{action}/")), 403, "forbidden")
        refused(other.delete(path(cup, "entries/random/")), 403, "forbidden")
        control(admin, cup, action)
        refused(organiser.post(path(cup, f"{action}/")), 409, "wrong_status")


def test_the_audit_log_has_what_was_done_and_nothing_that_was_refused(organiser, admin, owner):
    cup = new_cup(organiser, "random", "greedy", open_entry=True, start=False)
    ok(owner.post(path(cup, "entries/"), player="north"), 201)
    control(organiser, cup, "start")
    refused(organiser.post(path(cup, "resume/")), 409, "wrong_status")
    for _ in range(2):
        remove(owner, cup, "north")
        remove(admin, cup, "random")
    for action in ("pause", "resume", "cancel"):
        control(organiser, cup, action)

    log = ok(organiser.get(path(cup, "log/")))["results"]
    assert [(line["actor"], line["action"], line["player"]) for line in log] == [
        ("organiser", "create", None),
        ("owner", "enter", "north"),
        ("organiser", "start", None),
        ("owner", "withdraw", "north"),
        ("admin", "disqualify", "random"),
        *(("organiser", action, None) for action in ("pause", "resume", "cancel")),
    ]
    refused(owner.get(path(cup, "log/")), 403, "forbidden")


def test_a_pause_stops_the_clocks_and_resuming_restarts_them(organiser, owner, invited):
    cup = new_cup(organiser, "north", "greedy")
    work()
    control(organiser, cup, "pause")
    let_time_pass(3600)
    assert [(m["deadline"], m["forced"]) for m in running(owner, cup)] == [(None, [])] * 2

    before = timezone.now()
    control(organiser, cup, "resume")
    assert all((m.deadline - before).total_seconds() >= 30 for m in Match.objects.all())
    let_time_pass(31)
    assert [len(match["forced"]) for match in owner.matches()] == [1, 1]


def test_during_a_pause_a_remote_seat_may_move_but_no_bot_answers(organiser, owner, invited):
    cup = new_cup(organiser, "north", "greedy")
    schedule_only()
    control(organiser, cup, "pause")
    work()
    assert [match["turn"] for match in running(owner, cup)] == [0, 0]

    play_out(owner.north)
    assert sorted(match["turn"] for match in running(owner, cup)) == [0, 1]
    control(organiser, cup, "resume")
    play_out(owner.north)
    assert len(verified(owner, cup)[1:]) == 2


def test_a_batch_that_is_being_played_does_not_outlast_a_pause(organiser):
    cup = new_cup(organiser, "random", "greedy")
    interrupted_batch(lambda: control(organiser, cup, "pause"))
    work()
    assert (organiser.tournament(cup)["status"], organiser.matches()) == ("paused", [])

    control(organiser, cup, "resume")
    work()
    assert organiser.tournament(cup)["progress"] == {"finished": 2, "total": 2}


def test_nor_a_cancellation(organiser):
    cup = new_cup(organiser, "random", "greedy")
    interrupted_batch(lambda: control(organiser, cup, "cancel"))
    work()
    assert verified(organiser, cup)[1:] == organiser.matches() == []


def test_nor_a_disqualification(organiser):
    cup = new_cup(organiser, "random", "greedy")
    interrupted_batch(lambda: remove(organiser, cup, "greedy"))
    work()
    assert [record["result"]["reason"] for record in verified(organiser, cup)[1:]] == [
        "forfeit"
    ] * 2


@pytest.mark.parametrize("format", FORMATS)
def test_a_cancelled_tournament_keeps_its_results_and_is_not_rated(organiser, format):
    cup = new_cup(
        organiser, *bots(organiser, 4), format=format, rotations=2, rated=format != "gauntlet"
    )
    schedule_only()
    deliver(Job.objects.order_by("pk")[1])
    cancelled = control(organiser, cup, "cancel")
    work()

    assert cancelled == organiser.tournament(cup)
    assert len(verified(organiser, cup)[1:]) == cancelled["progress"]["finished"] == 2
    assert not RatingPeriod.objects.exists()


def test_one_that_is_cancelled_before_the_start_has_an_export_too(organiser):
    cup = new_cup(organiser, "random", format="knockout", start=False)
    control(organiser, cup, "cancel")
    assert len(verified(organiser, cup)) == 1


def test_duplicate_deals_stay_sealed_until_their_rotation_is_over(organiser):
    me = organiser.new_player("me")
    cup = new_cup(organiser, "me", "greedy", deals="duplicate")
    work()
    first, second = running(me, cup)
    resign(me, first)

    assert me.match(first)["seed"] is None
    refused(me.get(f"matches/{first['id']}/record/"), 409, "record_sealed")
    (header,) = export(me, cup)
    assert header["tournament"]["seed"] is None
    assert header["tournament"]["progress"]["finished"] == 1

    resign(me, second)
    assert me.record(first)["seed"] == me.record(second)["seed"]


def test_a_fresh_deal_is_revealed_without_the_tournaments_seed(organiser, owner, invited):
    cup = new_cup(organiser, "north", "greedy")
    work()
    first, second = running(owner, cup)
    resign(owner.north, first)

    lines = export(organiser, cup)
    assert [record["id"] for record in lines[1:]] == [first["id"]]
    assert Tournament.objects.get().seed not in str(lines)
    assert Match.objects.get(pk=second["id"]).seed not in str(lines)


def test_cancelling_calls_off_live_matches_and_unseals_all(organiser):
    me = organiser.new_player("me")
    cup = new_cup(organiser, "me", "greedy", deals="duplicate")
    work()
    first, second = running(me, cup)
    resign(me, first)

    assert control(organiser, cup, "cancel")["seed"] == Tournament.objects.get().seed
    assert me.match(second)["status"] == "cancelled"
    assert me.record(first)["seed"] == me.record(second)["seed"]
    assert [record["id"] for record in verified(me, cup)[1:]] == [first["id"]]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seats", [2, 3])
def test_withdrawing_forfeits_the_rest(organiser, owner, format, seats):
    ok(owner.patch("players/north/", invitable=True, max_matches=1))
    cup = new_cup(
        organiser, "random", "north", "greedy", "careful", format=format, seats=seats, rotations=1
    )
    work()
    remove(owner, cup, "north")
    work()

    header, *_ = verified(organiser, cup)
    north = rows(organiser, cup)["north"]
    assert (header["tournament"]["status"], north["withdrawn"]) == ("finished", True)
    assert north["forfeits"] == north["matches"] > 0
    assert (north["wins"], north["forced_moves"], north["mean_points"]) == (0, 0, None)
    assert header["actions"] == [{"action": "withdraw", "player": "north", "legs_closed": 0}]


def test_an_organiser_can_withdraw_rather_than_disqualify_its_own_bot(organiser):
    cup = new_cup(organiser, *bots(organiser, 2), "greedy", seats=3)
    entries.withdraw(Account.objects.get(), cup["id"], "random-0", timezone.now())
    work()

    assert verified(organiser, cup)[0]["tournament"]["withdrawn"] == ["random-0"]
    assert rows(organiser, cup)["random-0"]["score"] == 0


def test_disqualifying_leaves_the_standings_as_if_it_had_never_entered(organiser):
    cup = new_cup(organiser, "random", "greedy", "careful", seed="same", rotations=3)
    without = new_cup(organiser, "random", "greedy", seed="same", rotations=3)
    work()
    remove(organiser, cup, "careful")

    first, second = (ok(organiser.get(path(each, "standings/"))) for each in (cup, without))
    assert first == second
    assert len(verified(organiser, cup)[1:]) == 18
    assert sum(calculate(Tournament.objects.get(pk=cup["id"])).matches.values()) == 2 * 6


@pytest.mark.parametrize("format", ["swiss", "knockout", "gauntlet"])
def test_draws_that_were_made_before_a_disqualification_stand(organiser, format):
    rotations = 9 if format == "gauntlet" else 1
    cup = new_cup(organiser, *bots(organiser, 5), format=format, rotations=rotations, seed="1")
    while not (course := Tournament.objects.get().state.draws).closed:
        deliver(Job.objects.earliest("pk"))
    cheat = cup["entrants"][course.open_leg.tables[0][1]]
    remove(organiser, cup, cheat)
    work()

    header, *_ = verified(organiser, cup)
    assert header["actions"] == [{"action": "disqualify", "player": cheat, "legs_closed": 1}]
    assert cheat not in organiser.get(path(cup, "standings/")).text


def test_nobody_leaves_a_rated_tournament_that_has_finished(organiser, owner):
    owner.new_player("theirs", bot="greedy", invitable=True)
    cup = new_cup(organiser, "random", "theirs", rated=True)
    work()

    for caller in (organiser, owner):
        refused(caller.delete(path(cup, "entries/theirs/")), 409, "wrong_status")
