from django.utils import timezone

from games.models import Absence
from tests.support.api import ok
from tests.support.work import let_time_pass, work
from tests.tournaments.cups import (
    new_cup,
    play_out,
    play_to_the_end,
    resign,
    rows,
    running,
    verified,
)


def test_remote_and_hosted_players_play_together(organiser):
    one, two = organiser.new_player("one"), organiser.new_player("two")
    cup = new_cup(organiser, "one", "two", "greedy", "random", format="knockout")
    play_out(one, two)

    header, *records = verified(organiser, cup)
    assert len(records) == 6
    assert not any(row["forced_moves"] or row["forfeits"] for row in header["standings"])


def test_max_matches_holds_across_tournaments(organiser):
    me = organiser.new_player("me", max_matches=3)
    cups = [new_cup(organiser, "me", bot, rotations=2) for bot in ("greedy", "random")]
    organiser.new_match("me", "greedy")  # not a tournament's, so it takes no room
    work()

    at_once = []
    while live := [match for cup in cups for match in running(me, cup)]:
        at_once.append(len(live))
        play_to_the_end(me, live[0])
    assert (max(at_once), len(at_once)) == (3, 8)


def test_several_seats_in_a_match_take_the_room_of_one(organiser):
    organiser.new_player("me", max_matches=2)
    cup = new_cup(organiser, "greedy", "me", format="gauntlet", seats=3)
    work()
    assert len(running(organiser, cup)) == 2

    ok(organiser.patch("players/me/", max_matches=3))
    work()
    assert len(running(organiser, cup)) == 3


def test_a_dead_bot_costs_three_matches_of_waiting(organiser):
    organiser.new_player("dead", max_matches=1)
    cup = new_cup(organiser, "dead", "greedy", rotations=5, options={})
    work()
    now = timezone.now()
    for _ in range(3 * 3):
        assert organiser.tournament(cup)["status"] == "running"
        now = let_time_pass(31, now)
        work()

    verified(organiser, cup)
    dead = rows(organiser, cup)["dead"]
    assert (dead["forfeits"], dead["forced_moves"], dead["score"]) == (10, 9, 0)
    assert not Absence.objects.exists()


def test_an_absent_player_loses_its_live_matches_and_is_back_when_it_polls(organiser):
    away, slow = organiser.new_player("away"), organiser.new_player("slow")
    cup = new_cup(
        organiser, "away", "slow", "greedy", seats=3, format="swiss", rounds=3, rotations=2
    )
    work()
    for match in running(away, cup)[:3]:
        resign(away, match)
        play_to_the_end(slow, match)
    assert [len(match["forfeits"]) for match in running(away, cup)] == [1, 1, 1]

    ok(away.get("turns/"))
    play_out(slow)  # three more forfeits come in, from while it was away
    assert [match["forfeits"] for match in running(away, cup)] == [[]] * 6


def test_a_match_played_to_its_end_breaks_a_run_of_forfeits(organiser):
    me = organiser.new_player("me", max_matches=1)
    cup = new_cup(organiser, "me", "greedy", rotations=3)
    work()
    for plays in (False, False, True, False, False):
        (match,) = running(me, cup)
        (play_to_the_end if plays else resign)(me, match)

    assert [match["forfeits"] for match in running(me, cup)] == [[]]
