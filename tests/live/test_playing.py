"""The main job, end to end: a real server, real workers, HTTP."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.api import eventually, hasty, ok
from tests.support.records import replayed


@pytest.mark.parametrize(
    ("game", "options"), [("lama", {}), ("lama", {"edition": "party"}), ("idiot", {})]
)
def test_a_remote_seat_plays_hosted_bots_to_the_end(server, new_player, game, options):
    me = new_player()
    match = server.organiser.new_match(me.name, "careful", "random", game=game, options=options)

    news = ok(me.get("turns/"))
    while not news["ended"]:
        for position in news["turns"]:
            ok(me.move(position, hasty(position)))
        news = ok(me.get("turns/", wait=30, since=news["cursor"]))

    record = server.api.record(match)
    assert news["ended"][0]["result"] == record["result"] == replayed(record).result()
    assert record["forced"] == []


def test_workers_play_a_match_of_hosted_bots(server):
    match = server.organiser.new_match("greedy", "random")
    eventually(lambda: server.api.match(match)["status"] == "finished")
    assert max(server.api.match(match)["view"]["scores"]) >= 40


def test_workers_play_a_tournament_to_its_standings(server):
    cup = server.organiser.new_tournament("random", "greedy", "careful", game="idiot", rotations=20)
    eventually(lambda: server.api.tournament(cup)["status"] == "finished")

    standings = server.api.standings(cup)
    assert server.api.tournament(cup)["progress"] == {"finished": 120, "total": 120}
    assert [row["matches"] for row in standings] == [80, 80, 80]
    assert standings[-1]["player"] == "random"


def test_of_twenty_simultaneous_moves_one_is_applied(server, new_player):
    me, other = new_player(), new_player()
    match = server.organiser.new_match(me.name, other.name, game="idiot", seed="twenty choices")
    moves = (match["legal_moves"] * 20)[:20]
    together = Barrier(20)

    def send(move):
        together.wait()
        return me.move(match, move)

    with ThreadPoolExecutor(20) as threads:
        answers = list(threads.map(send, moves))

    (event,) = ok(me.get(f"matches/{match['id']}/events/"))["events"]
    outcomes = Counter(
        (move == event["move"], answer.status_code, answer.json().get("code"))
        for move, answer in zip(moves, answers, strict=True)
    )
    # A copy of the winning move is a safe retry, so it is answered 200 too.
    assert outcomes.keys() == {(True, 200, None), (False, 409, "stale_turn")}
