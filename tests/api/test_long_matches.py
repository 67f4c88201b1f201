"""What a request costs, counted in moves replayed, does not follow the length of its match."""

import pytest

from games.engine.referee import Referee
from games.models import Checkpoint, Match
from games.services import store
from games.services.checkpoints import STRIDE
from tests.support.api import ok
from tests.support.work import work

ENDLESS = {"edition": "party", "target_score": 200, "round_limit": 1000}
TURNS = 2000


@pytest.fixture
def match(owner):
    """Three remote seats. The server has moved for one now and then, and another has resigned."""
    created = owner.new_match("north", "south", "north", options=ENDLESS, seed="long")
    match = Match.objects.get(pk=created["id"])
    while (referee := match.referee).turn < TURNS:
        for _ in range(10):
            if referee.turn % 70 == 3:
                referee.force()
            else:
                referee.play(referee.legal_moves()[0])
        store.save_positions([match])
    referee.forfeit(2)  # at the turn of a checkpoint, after that was taken
    store.save_positions([match])
    referee.play(referee.legal_moves()[0])
    store.save_positions([match])
    return match


@pytest.fixture
def replayed(monkeypatch):
    moves, apply = [], Referee._apply
    monkeypatch.setattr(Referee, "_apply", lambda *given: (moves.append(1), apply(*given))[1])
    return moves


def events(api, match, after):
    return ok(api.get(f"matches/{match.pk}/events/", after=after))["events"]


def test_a_repeated_move_replays_less_than_a_stride(match, owner, replayed):
    made = list(match.history().events())[-600:-500]
    replayed.clear()
    batch = [{"match": str(match.pk), "turn": e["turn"], "move": e["move"]} for e in made]
    results = ok(owner.post("moves/", moves=batch))["results"]

    assert [result["status"] for result in results] == [409 if e["forced"] else 200 for e in made]
    assert len(replayed) <= len(batch) * STRIDE


@pytest.mark.parametrize("after", [0, 99, 100, 1234, TURNS - 1, TURNS])
def test_so_does_an_events_poll(match, anyone, replayed, after):
    expected = list(match.history().events())[after:]
    replayed.clear()
    assert events(anyone, match, after) == expected
    assert len(replayed) < len(expected) + STRIDE


def test_a_match_without_checkpoints_is_replayed_just_once(match, anyone, replayed):
    Checkpoint.objects.all().delete()
    first = events(anyone, match, TURNS - 1)
    replayed.clear()
    assert events(anyone, match, TURNS - 1) == first
    assert len(replayed) < len(first) + STRIDE


def test_a_late_reel_of_a_replay_costs_no_more_than_an_early_one(owner, client, replayed):
    match = owner.new_match("greedy", "greedy", options=ENDLESS | {"round_limit": 60}, seed="long")
    work()
    first = client.get(f"/matches/{match['id']}/reels/5/").json()
    replayed.clear()
    assert client.get(f"/matches/{match['id']}/reels/5/").json() == first
    assert len(replayed) < len(first["frames"]) + STRIDE
