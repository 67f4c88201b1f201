from games.bots.house import BUILT_INS, BuiltIn
from games.models import Job, Match
from games.services import leases
from tests.support.api import ok
from tests.support.work import deliver, work


def test_hosted_seats_play_until_a_remote_one_is_to_move(owner):
    match = owner.new_match("greedy", "random", "north")
    work()
    assert (owner.match(match)["turn"], owner.match(match)["to_move"]) == (2, 2)


def test_only_a_match_that_somebody_waits_for_uses_the_live_queue(owner):
    live, bulk = owner.new_match("greedy", "north"), owner.new_match("greedy", "random")
    assert dict(Job.objects.values_list("target", "queue")) == {
        live["id"]: "live",
        bulk["id"]: "bulk",
    }


def test_a_match_is_the_same_however_its_work_is_sliced(owner, monkeypatch):
    whole = owner.new_match("random", "random", seed="sliced")
    work()
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    sliced = owner.new_match("random", "random", seed="sliced")
    deliver(Job.objects.get())
    assert owner.match(sliced)["turn"] == 1
    work()
    assert owner.record(sliced)["moves"] == owner.record(whole)["moves"]


def test_a_resignation_while_a_bot_thinks_is_not_overwritten(owner, monkeypatch):
    match = owner.new_match("greedy", "north", "random")

    def slow_bot(view, legal_moves, rng_seed):
        if not Match.objects.get().forfeits:
            ok(owner.post(f"matches/{match['id']}/resign/"))
        return legal_moves[0]

    monkeypatch.setitem(BUILT_INS, "greedy", BuiltIn("", lambda: slow_bot))
    work()
    assert owner.record(match)["forfeits"] == [{"seat": 1, "turn": 0}]
