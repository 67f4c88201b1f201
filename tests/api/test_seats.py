"""Joining, resigning and cancelling."""

from urllib.parse import parse_qsl, urlsplit

from tests.support.api import ok, refused
from tests.support.records import replayed
from tests.support.work import work


def act(client, match, action, **body):
    return client.post(f"matches/{match['id']}/{action}/", **body)


def test_a_match_is_dealt_when_its_last_seat_is_taken(owner, rival):
    match = owner.new_match(None, "north", None, move_seconds=60)
    assert (match["status"], match["view"], match["deadline"]) == ("waiting", None, None)
    assert ok(act(rival.east, match, "join", player="east"))["status"] == "waiting"
    match = ok(act(rival, match, "join", player="greedy"))
    assert (match["status"], match["players"]) == ("running", ["east", "north", "greedy"])
    assert match["legal_moves"]
    assert match["deadline"]
    refused(act(owner, match, "join", player="south"), 409, "no_open_seat")


def test_joining_takes_consent(owner, rival):
    match = owner.new_match("north", None)
    refused(act(owner, match, "join", player="east"), 403, "no_consent")
    refused(act(owner.north, match, "join", player="south"), 403, "forbidden")


def test_resigning_ends_a_match_of_two(owner):
    match = owner.new_match("north", "south")
    ended = ok(act(owner.south, match, "resign"))
    assert (ended["result"]["places"], ended["end_reason"]) == ([1, 2], "forfeit")
    assert ended["forfeits"] == [{"seat": 1, "turn": 0}]
    assert ended["view"]["to_move"] is None
    assert ok(act(owner.south, match, "resign")) == ended
    refused(act(owner.north, match, "resign"), 409, "match_not_running")


def test_the_rest_of_the_table_plays_on_and_the_earliest_forfeit_is_last(owner):
    match = owner.new_match("north", "south", "greedy", "random", game="idiot")
    ok(act(owner.north, match, "resign"))
    ok(act(owner.south, match, "resign"))
    work()
    record = owner.record(match)
    assert record["result"]["places"][:2] == [4, 3]
    assert record["result"] == replayed(record).result()


def test_resigning_out_of_turn_leaves_the_movers_clock_alone(owner):
    match = owner.new_match("north", "south", "greedy", move_seconds=60)
    assert ok(act(owner.south, match, "resign"))["deadline"] == match["deadline"]


def test_a_retried_resignation_gives_up_one_seat_only(owner):
    match = owner.new_match("north", "north", "south", "south")
    for _ in range(2):
        assert len(ok(act(owner.north, match, "resign"))["forfeits"]) == 1
    assert len(ok(act(owner.north, match, "resign", seat=1))["forfeits"]) == 2
    refused(act(owner.north, match, "resign", seat=2), 403, "not_seated")


def test_the_creator_cancels_a_match_of_its_own_players(owner, rival):
    match = owner.new_match("north", "greedy")
    refused(act(rival, match, "cancel"), 403, "forbidden")
    ok(owner.move(match))
    cancelled = ok(act(owner, match, "cancel"))
    work()
    assert (cancelled["status"], cancelled["to_move"], cancelled["result"]) == (
        "cancelled",
        None,
        None,
    )
    assert ok(act(owner, match, "cancel")) == cancelled
    assert len(owner.record(match)["moves"]) == 1


def test_with_a_guest_it_can_only_while_waiting(owner, rival, admin):
    waiting, running = owner.new_match("north", None, None), owner.new_match("north", None)
    for match in (waiting, running):
        ok(act(rival, match, "join", player="east"))
    assert ok(act(owner, waiting, "cancel"))["view"] is None
    refused(act(owner, running, "cancel"), 409, "not_cancellable")
    assert ok(act(admin, running, "cancel"))["status"] == "cancelled"


def test_a_result_cannot_be_cancelled_away(owner, admin):
    match = owner.play_own_turns(owner.new_match("north", "south"))
    refused(act(admin, match, "cancel"), 409, "not_cancellable")


def test_a_players_list_has_each_match_once_however_it_took_its_seats(owner):
    twice, joined, both = (
        owner.new_match(*players)
        for players in (["north", "north"], ["south", None], [None, "north", None])
    )
    owner.new_match("south", "greedy")
    for match in (joined, both):
        ok(owner.post(f"matches/{match['id']}/join/", player="north"))

    first = ok(owner.get("matches/", player="north", limit=2))
    rest = ok(owner.get("matches/", **dict(parse_qsl(urlsplit(first["next"]).query))))

    assert [m["id"] for m in first["results"] + rest["results"]] == [
        match["id"] for match in (both, joined, twice)
    ]
