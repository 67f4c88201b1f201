"""`POST /moves/` with a query. Its waiting is tested against a real server."""

import logging
from uuid import UUID

import pytest

from games.models import Match
from games.services import loading, moves, turn_summaries, turns
from players.models import Key
from players.services.caller import Caller
from tests.support.api import ok, refused, sent


def test_it_makes_the_moves_and_then_answers_as_a_poll_would(owner):
    moved, other, resigned = (owner.new_match("north", "south", move_seconds=None) for _ in "abc")
    cursor = ok(owner.north.get("turns/"))["cursor"]
    ok(owner.south.post(f"matches/{resigned['id']}/resign/"))

    answer = ok(owner.north.play([sent(moved, "draw")], since=cursor))

    assert answer.pop("results") == [{"match": moved["id"], "status": 200}]
    assert answer == ok(owner.north.get("turns/", since=cursor))
    assert [match["id"] for match in answer["turns"] + answer["ended"]] == [
        other["id"],
        resigned["id"],
    ]


def test_it_shows_the_turn_that_its_own_move_has_brought(owner):
    match = owner.new_match("north", "south")
    [turn] = ok(owner.play([sent(match, "draw")], events="true"))["turns"]
    assert (turn["turn"], turn["seat"], turn["events"][-1]["move"]) == (1, 1, "draw")


def test_without_a_query_it_only_moves(owner):
    assert list(ok(owner.north.play([sent(owner.new_match("north", "south"))]))) == ["results"]


@pytest.mark.parametrize("query", [{"wait": "soon"}, {"since": "-1"}, {"wiat": 1}])
def test_a_bad_query_makes_no_move(owner, query):
    match = owner.new_match("north", "south")
    problem = refused(owner.north.play([sent(match)], **query), 400, "invalid")
    assert (list(problem["errors"]), owner.match(match)["turn"]) == (list(query), 0)


def key_of(name):
    return Key.objects.get(player__name=name)


def submission(name, match):
    key = key_of(name)
    move = moves.SentMove(UUID(match["id"]), match["turn"], "draw")
    return moves.CallerMoves(Caller(key.account, key.player), [move])


def test_in_a_shared_commit_each_move_is_judged_as_its_own_callers(owner):
    match = owner.new_match("north", "south")
    together = [submission("south", match), submission("north", match), submission("north", match)]
    [[too_early], [made], [repeated]] = moves.submit_together(together)
    assert (too_early.code, made.seat, repeated.seat) == ("not_your_turn", 0, 0)
    assert Match.objects.get().moves == ["draw"]


def test_a_shared_commit_that_fails_makes_no_move(owner, caplog):
    sound, damaged = (owner.new_match("north", "south") for _ in range(2))
    Match.objects.filter(pk=damaged["id"]).update(snapshot="{")
    with caplog.at_level(logging.WARNING):
        outcomes = moves.submit_together([submission("north", m) for m in (sound, damaged)])
    assert (outcomes, owner.match(sound)["turn"]) == ([None, None], 0)
    assert "made apart" in caplog.text


def test_a_glance_trusts_matches_at_hand_only_if_they_are_all_the_news(owner):
    def news(at_hand, since=0):
        [summary] = turn_summaries.fetch([key_of("north")])
        return summary.news(since, at_hand)

    def stored(match):
        return loading.get_match(UUID(match["id"]))

    assert news([]) == turns.News([], [], 0)
    one, other = (owner.new_match("north", "south", move_seconds=s) for s in (600, 60))
    at_hand = [stored(one), stored(other)]
    assert news(at_hand).turns == at_hand[::-1]
    assert news(at_hand[:1]) is None

    ok(owner.play([sent(one, "draw"), sent(one | {"turn": 1}, "draw")]))
    assert news(at_hand) is None
    ok(owner.post(f"matches/{other['id']}/cancel/"))
    assert news([stored(one)]) is None
    assert news([stored(one)], since=None).turns == [stored(one)]


def test_a_glance_with_a_key_that_has_stopped_working_sees_nothing(owner):
    north, south = key_of("north"), key_of("south")
    Key.objects.filter(pk=north.pk).delete()
    assert [summary is None for summary in turn_summaries.fetch([north, south])] == [True, False]
    south.account.is_active = False
    south.account.save()
    assert turn_summaries.fetch([south]) == [None]
