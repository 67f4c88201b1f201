"""Threads with a database connection each, let go together."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from threading import Barrier

import pytest
from django.db import connection

from games.models import Ending, Match
from tests.support.api import ok
from tests.support.work import let_time_pass

pytestmark = pytest.mark.django_db(transaction=True)


def together(*calls):
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def test_of_twenty_different_moves_exactly_one_is_applied(owner):
    deals = (owner.new_match("north", "south", game="idiot", seed=str(n)) for n in range(50))
    match = next(match for match in deals if len(match["legal_moves"]) == 20)

    answers = together(*(partial(owner.move, match, move) for move in match["legal_moves"]))

    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200] + [409] * 19
    assert Match.objects.get(pk=match["id"]).moves == [match["legal_moves"][statuses.index(200)]]


def test_a_move_that_races_its_deadline_is_applied_once(owner):
    for _ in range(20):
        # Against a hosted seat, so that no second deadline follows the first.
        match = owner.new_match("north", "greedy", move_seconds=60)
        answer, _ = together(partial(owner.move, match, "quit"), partial(let_time_pass, 61))
        stored = Match.objects.get(pk=match["id"])
        assert (answer.status_code, answer.json().get("code"), stored.moves, stored.forced) in [
            (200, None, ["quit"], []),
            (409, "move_forced", match["legal_moves"][:1], [0]),
        ]


def test_one_open_seat_goes_to_one_player(owner):
    match = owner.new_match("north", None)
    join = partial(owner.post, f"matches/{match['id']}/join/", player="south")
    assert sorted(answer.status_code for answer in together(*[join] * 8)) == [200] + [409] * 7


def test_matches_with_one_seed_that_end_together_are_all_unsealed(owner):
    cursor = ok(owner.get("turns/"))["cursor"]
    matches = [owner.new_match("north", "south", seed="shared") for _ in range(8)]
    together(*(partial(owner.post, f"matches/{match['id']}/resign/") for match in matches))
    assert [m["seed"] for m in ok(owner.get("turns/", since=cursor))["ended"]] == ["shared"] * 8


def test_batches_that_cross_neither_deadlock_nor_move_twice(owner):
    made = [owner.new_match("north", "south", options={"round_limit": 1}) for _ in range(12)]
    orders = [Random(seed).sample(made, 9) for seed in range(7)] + [made]
    batches = [
        [{"match": match["id"], "turn": turn, "move": "quit"} for match in order for turn in (0, 1)]
        for order in orders
    ]
    answers = together(*(partial(owner.post, "moves/", moves=moves) for moves in batches))
    assert {result["status"] for answer in answers for result in ok(answer)["results"]} == {200}
    assert [match.moves for match in Match.objects.all()] == [["quit", "quit"]] * 12
    assert Ending.objects.count() == 2 * 12
