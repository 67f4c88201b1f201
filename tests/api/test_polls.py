"""What the long polls answer. Their waiting is tested against a real server."""

from tests.support.api import ok, refused


def ids(matches):
    return [match["id"] for match in matches]


def resign(client, match):
    ok(client.post(f"matches/{match['id']}/resign/"))


def test_turns_need_a_key(anyone):
    refused(anyone.get("turns/"), 401, "not_authenticated")


def test_turns_come_most_urgent_first(owner):
    made = [owner.new_match("north", "south", move_seconds=s) for s in (None, 600, 60, None)]
    listed = ok(owner.north.get("turns/"))["turns"]
    assert ids(listed) == ids([made[2], made[1], made[0], made[3]])
    assert all(match["legal_moves"] for match in listed)


def test_a_key_is_given_the_turns_that_it_may_play(owner, rival):
    owner.new_player("hosted", bot="greedy")
    north, south, _ = (owner.new_match(name, "greedy") for name in ("north", "south", "hosted"))
    assert ids(ok(owner.get("turns/"))["turns"]) == ids([north, south])
    assert ids(ok(owner.south.get("turns/"))["turns"]) == ids([south])
    assert ok(rival.get("turns/"))["turns"] == []


def test_endings_follow_the_cursor(owner, rival):
    earlier, resigned, cancelled = (owner.new_match("north", "south") for _ in range(3))
    resign(owner.south, earlier)
    first = ok(owner.north.get("turns/"))
    assert first["ended"] == []

    resign(owner.south, resigned)
    ok(owner.post(f"matches/{cancelled['id']}/cancel/"))
    second = ok(owner.north.get("turns/", since=first["cursor"]))
    assert [match["end_reason"] for match in second["ended"]] == ["forfeit", "cancelled"]
    assert ok(owner.north.get("turns/", since=first["cursor"])) == second
    assert ok(owner.north.get("turns/", since=second["cursor"]))["ended"] == []
    assert ok(rival.get("turns/", since=first["cursor"]))["ended"] == []


def test_more_endings_than_fit_come_in_the_next_answer(owner):
    made = [owner.new_match("north", "south") for _ in range(101)]
    before = ok(owner.north.get("turns/"))
    assert len(before["turns"]) == 100
    for match in made:
        resign(owner.south, match)
    first = ok(owner.north.get("turns/", since=before["cursor"]))
    second = ok(owner.north.get("turns/", since=first["cursor"]))
    assert len(first["ended"]) == 100
    assert ids(first["ended"] + second["ended"]) == ids(made)


def test_events_tell_what_the_table_saw(owner, anyone):
    match = owner.new_match("north", "south", options={"round_limit": 1})
    ok(owner.north.move(match, "quit"))
    ended = ok(owner.south.move(owner.south.match(match), "quit"))

    answer = ok(anyone.get(f"matches/{match['id']}/events/", after=1))
    (event,) = answer["events"]
    assert event.pop("round_end")["points"] == ended["result"]["scores"]
    assert event == {"turn": 1, "seat": 1, "move": "quit", "forced": False}
    assert (answer["status"], answer["result"]) == ("finished", ended["result"])
    assert ok(anyone.get(f"matches/{match['id']}/events/", after=10**30))["events"] == []


def test_a_cursor_from_before_a_restore_is_brought_back(owner):
    resign(owner.south, owner.new_match("north", "south"))
    news = ok(owner.north.get("turns/", since=10**9))
    assert news["ended"] == []
    resign(owner.south, match := owner.new_match("north", "south"))
    assert ids(ok(owner.north.get("turns/", since=news["cursor"]))["ended"]) == ids([match])
