"""No account's bots keep another account waiting, and a long rotation gives way."""

import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from games.bots.house import BUILT_INS, BuiltIn
from games.models import BotFault, Job, Match, Queue, WorkerTime
from games.services import leases, workers
from tests.support.api import ok
from tests.support.work import deliver, work
from tests.tournaments.cups import control, export, new_cup, remove, rows, schedule_only, verified
from tournaments.models import Rotation


@pytest.fixture
def one_move_a_slice(monkeypatch):
    """As if every move took a second."""
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    monkeypatch.setattr(leases, "LOOK_SECONDS", 0)


@pytest.fixture
def calls(monkeypatch):
    """Stands in for `greedy`. It lists its calls, and does `calls.at[n]` during the nth."""

    class Calls(list):
        at = {}

        def __call__(self, view, legal_moves, rng_seed):
            self.append(rng_seed)
            self.at.get(len(self), list)()
            return legal_moves[0]

    monkeypatch.setitem(BUILT_INS, "greedy", BuiltIn("", lambda: calls))
    calls = Calls()
    return calls


def serve(queue):
    job = workers.next_job(queue)
    deliver(job)
    return job


def has_used(username, seconds, ago=0):
    at = timezone.now() - timedelta(seconds=ago)
    WorkerTime.objects.filter(account__username=username).update(seconds=seconds, at=at)


def test_a_reply_goes_before_thirty_of_another_accounts(owner, rival):
    for _ in range(30):
        owner.new_match("greedy", "north")
    serve(Queue.LIVE)
    waiting = rival.new_match("greedy", "east")
    assert serve(Queue.LIVE).target == waiting["id"]


def test_an_account_that_holds_a_worker_lets_another_have_the_next(owner, rival):
    rival.new_match("greedy", "east")
    serve(Queue.LIVE)
    has_used("rival", 100)
    held, _ = (owner.new_match("greedy", "north") for _ in range(2))
    waiting = rival.new_match("greedy", "east")
    Job.objects.filter(target=held["id"]).update(claim=uuid.uuid4())
    assert serve(Queue.LIVE).target == waiting["id"]


@pytest.mark.parametrize(("ago", "first"), [(0, "rival"), (60, "owner"), (-60, "owner")])
def test_only_the_time_used_lately_counts(owner, rival, ago, first):
    for _ in range(2):
        owner.new_match("greedy", "north"), rival.new_match("greedy", "east")
    serve(Queue.LIVE), serve(Queue.LIVE)
    has_used("owner", 10, ago)
    has_used("rival", 1)
    assert serve(Queue.LIVE).account.username == first


def test_a_slow_bot_uses_its_owners_share_and_not_its_opponents(owner, rival):
    rival.new_player("slow", bot="greedy")
    match = owner.new_match(None, "north")
    ok(rival.post(f"matches/{match['id']}/join/", player="slow"))
    assert Job.objects.get().account.username == "rival"


def test_and_its_moves_are_made_in_its_owners_name_while_others_wait(owner, rival):
    owner.new_player("quick", bot="greedy")
    rival.new_player("slow", bot="greedy")
    for _ in range(2):
        ok(rival.post(f"matches/{owner.new_match('quick', None)['id']}/join/", player="slow"))
    first = Job.objects.earliest("pk")
    deliver(first)
    assert (first.account.username, Job.objects.get(pk=first.pk).account.username) == (
        "owner",
        "rival",
    )
    assert Match.objects.get(pk=first.target).turn == 1


def test_an_accounts_own_matches_take_turns(owner, one_move_a_slice):
    for _ in range(10):
        owner.new_match("greedy", "greedy")
    for _ in range(25):
        serve(Queue.BULK)
    assert sorted(Match.objects.values_list("turn", flat=True)) == [2] * 5 + [3] * 5


@pytest.mark.slow
def test_a_small_tournament_is_played_through_before_a_hundred_slow_matches(
    owner, organiser, one_move_a_slice
):
    for _ in range(100):
        owner.new_match("greedy", "greedy")
    serve(Queue.BULK)
    has_used("owner", 1e9)
    cup = new_cup(organiser, "random", "careful", "greedy", format="swiss")
    while organiser.tournament(cup)["status"] == "running":
        assert serve(Queue.BULK).account.username == "organiser"


def test_a_tournaments_step_goes_before_its_batches(organiser):
    new_cup(organiser, "random", "greedy", rotations=3)
    done = [serve(Queue.BULK).task.partition(".")[2] for _ in range(4)]
    assert done == ["advance", "play_batch"] * 2


def test_a_match_leaves_the_live_queue_with_its_last_remote_seat(owner):
    match = owner.new_match("greedy", "north", "south", "random")
    for seat, queue in [(1, "live"), (2, "bulk")]:
        ok(owner.post(f"matches/{match['id']}/resign/", seat=seat))
        assert Job.objects.get().queue == queue


@pytest.mark.parametrize("action", ["pause", "cancel"])
def test_a_long_rotation_stops_within_a_move(organiser, calls, one_move_a_slice, action):
    cup = new_cup(organiser, "random", "greedy", options={})
    calls.at = {5: lambda: control(organiser, cup, action)}
    work()
    assert len(calls) == 5


def test_so_do_the_bots_of_a_stored_match(owner, calls, monkeypatch):
    monkeypatch.setattr(leases, "LOOK_SECONDS", 0)
    match = owner.new_match("greedy", "greedy")
    calls.at = {5: lambda: ok(owner.post(f"matches/{match['id']}/cancel/"))}
    work()
    assert len(calls) == 5


def test_after_a_pause_it_goes_on_where_it_stood(organiser, calls, one_move_a_slice):
    cup = new_cup(organiser, "random", "greedy", options={})
    calls.at = {5: lambda: control(organiser, cup, "pause")}
    work()
    control(organiser, cup, "resume")
    work()
    assert len(verified(organiser, cup)[1:]) == 2
    assert len(set(calls)) == len(calls) > 5


def test_it_gives_way_at_every_move_and_still_plays_the_same(organiser, calls, monkeypatch):
    def cup():
        calls.clear()
        return new_cup(organiser, "random", "greedy", "careful", seats=3, seed="1")

    calls.at = {2: lambda: 1 / 0}
    whole = cup()
    work()
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    sliced, slices = cup(), 0
    schedule_only()
    Job.objects.create(task="other", target="work", queue=Queue.BULK, due_at=timezone.now())
    while batch := Job.objects.filter(task="tournaments.play_batch").first():
        deliver(batch)
        slices += 1
    Job.objects.filter(task="other").delete()
    work()

    first, second = (export(organiser, each)[1:] for each in (whole, sliced))
    assert [record | {"id": None} for record in first] == [r | {"id": None} for r in second]
    assert slices == sum(len(record["moves"]) for record in first)
    assert rows(organiser, whole) == rows(organiser, sliced)
    assert rows(organiser, sliced)["greedy"]["forced_moves"] == 1
    assert Match.objects.get(pk=second[0]["id"]).forced == first[0]["forced"]
    assert BotFault.objects.filter(match__tournament_id=sliced["id"]).count() == 1


def test_it_is_played_whole_while_only_its_own_tournament_waits(organiser, one_move_a_slice):
    new_cup(organiser, "random", "greedy", rotations=2)
    schedule_only()
    serve(Queue.BULK)
    assert list(Rotation.objects.order_by("pk").values_list("stage", flat=True)) == [
        "played",
        "waiting",
    ]


def test_an_entrant_that_leaves_in_mid_rotation_forfeits_all_of_it(
    organiser, calls, one_move_a_slice
):
    cup = new_cup(organiser, "random", "greedy", options={})
    calls.at = {5: lambda: control(organiser, cup, "pause")}
    work()
    remove(organiser, cup, "greedy")
    control(organiser, cup, "resume")
    work()
    assert [record["moves"] for record in verified(organiser, cup)[1:]] == [[], []]
