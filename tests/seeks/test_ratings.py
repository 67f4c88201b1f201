"""Matches from seeks move the leaderboard once each."""

from datetime import timedelta

from django.db.models import F

from games.models import Match, RatedMeetings
from games.services import pairing
from tests.pages.reading import read
from tests.seeks.seeking import pair, poll, resign, running, seek
from tests.support.api import ok
from tests.support.work import EndlessLease, work
from tournaments.models import Scoreboard
from tournaments.services import ratings


def leaderboard(api):
    return {row["player"]: row for row in ok(api.get("games/lama/leaderboard/"))["results"]}


def beat(winner, loser, times=1):
    for _ in range(times):
        poll(winner, loser), pair()
        resign(loser, loser)
    pair()


def test_they_count_once_between_tournaments_and_a_rebuild_agrees(bot, organiser, client):
    seek(ada := bot("ada")), seek(bob := bot("bob", invitable=True))
    beat(ada, bob, 2)
    organiser.new_tournament("greedy", "random", rated=True, options={"round_limit": 1}), work()
    beat(bob, ada)
    poll(ada), pair(after=20)
    resign(ada, ada), pair()
    ratings.rate_matches("lama", EndlessLease())
    before, history = leaderboard(ada), ok(ada.get("players/ada/ratings/", seeks=True))

    ratings.rebuild("lama")

    assert (before["ada"]["matches"], before["bob"]["matches"] in (3, 4)) == (4, True)
    assert [row["rank"] for row in before.values()] == list(range(1, len(before) + 1))
    assert (leaderboard(ada), ok(ada.get("players/ada/ratings/", seeks=True))) == (before, history)
    assert ok(ada.get("players/ada/ratings/"))["results"] == []
    assert read(client, "/players/ada/").html.count("<circle") == len(history["results"]) > 2


def test_beating_one_account_stops_counting_for_the_day(bot, monkeypatch):
    monkeypatch.setattr(pairing, "RATED_MEETINGS_A_DAY", 3)
    seek(ada := bot("ada")), seek(puppet := bot("puppet"))
    beat(ada, puppet, 3)
    limited = leaderboard(ada)["ada"]
    ok(puppet.owner.patch("players/puppet/", max_matches=1))
    puppet.owner.new_match("puppet", None)
    seek(second := puppet.owner.new_player("second"))

    beat(ada, second, 2)
    assert (limited["matches"], leaderboard(ada)["ada"]) == (3, limited)
    assert len(ada.matches(player="second")) == 2

    RatedMeetings.objects.update(day=F("day") - timedelta(days=1))
    beat(ada, second)
    assert leaderboard(ada)["ada"]["matches"] == 4


def test_a_cancelled_match_is_not_rated(bot, admin):
    seek(bot("ada")), seek(bot("bob")), pair()

    ok(admin.post(f"matches/{running(admin)[0]['id']}/cancel/")), pair()

    assert leaderboard(admin) == {}


def test_they_wait_for_a_tournament_whose_calculation_had_to_begin_again(bot, organiser):
    organiser.new_player("slow")
    organiser.new_tournament("slow", "greedy", rated=True)
    Scoreboard.objects.update(rating={"began_again": True})
    seek(ada := bot("ada")), seek(bob := bot("bob")), pair()
    ok(bob.post(f"matches/{Match.objects.get(rated=True).pk}/resign/")), pair()
    assert leaderboard(ada) == {}

    Scoreboard.objects.update(rating={}), pair()

    assert list(leaderboard(ada)) == ["ada", "bob"]
