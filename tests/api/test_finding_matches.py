"""Filtering matches by opponent and outcome, in the API and on the site."""

from itertools import permutations, product

import pytest

from games.models import Match
from games.models.match import SeatOutcome
from tests.pages.reading import read
from tests.support.api import refused
from tests.support.server import POSTGRES_URL
from tests.support.work import work
from tests.tournaments.cups import bots, new_cup


def outcomes_of(match, player, opponent):
    places = match["result"]["places"]
    for (name, place), (other, its_place) in permutations(
        zip(match["players"], places, strict=True), 2
    ):
        if name == player and opponent in (other, None):
            yield "lost" if place > 1 else "won" if places.count(1) == 1 else "tied"
            yield "ahead" if place < its_place else "level" if place == its_place else "behind"


def test_the_filters_agree_with_the_results(organiser, client):
    names = ["greedy", *bots(organiser, 3)]
    cup = new_cup(organiser, *names, seats=3, rotations=8, seed="ties")
    new_cup(organiser, "random-0", "greedy", format="gauntlet", seats=3, rotations=1)
    work()
    finished = organiser.matches()
    organiser.new_match("greedy", None)
    seen = set()

    for player, opponent, outcome in product(names[:2], [*names[:3], None], SeatOutcome.values):
        expected = {m["id"] for m in finished if outcome in outcomes_of(m, player, opponent)}
        against = {"opponent": opponent} if opponent else {}
        found = organiser.matches(player=player, outcome=outcome, **against)
        assert sorted(match["id"] for match in found) == sorted(expected)
        seen |= {outcome for _ in expected}

    assert seen == {"won", "lost", "tied", "ahead", "level", "behind"}
    query = {"player": "greedy", "opponent": "random-1", "outcome": "lost"}
    page = client.get(f"/tournaments/{cup['id']}/matches/", query).context["page_obj"]
    listed = organiser.matches(tournament=cup["id"], **query)
    assert [str(match.pk) for match in page] == [match["id"] for match in listed][:30]


@pytest.mark.parametrize("query", [{"opponent": "greedy"}, {"outcome": "won"}])
def test_both_need_a_player(anyone, client, query):
    assert "needs `player`" in refused(anyone.get("matches/", **query), 400, "invalid")["detail"]
    assert "Say whose" in client.get("/matches/", query).text


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("player=nobody", "no player named nobody"),
        ("tournament=7", "not a valid"),
        ("player=%00", "Null"),
        ("version=1", "Say whose version"),
        ("player=greedy&version=99999999999999999999", "less than or equal"),
        ("round=1&table=1", "A table needs its tournament"),
        ("table=0", "greater than or equal to 1"),
    ],
)
def test_a_bad_filter_is_explained(db, client, query, words):
    assert words in read(client, f"/matches/?{query}").text


@pytest.mark.skipif(bool(POSTGRES_URL), reason="PostgreSQL plans by the sizes of its tables")
@pytest.mark.parametrize("outcome", ["won", "behind"])
def test_a_players_seats_are_gone_through_once(db, outcome):
    found = Match.objects.with_version("greedy", 1).between("greedy", "careful", outcome)
    assert found.explain().count("seat_by_player") == 1
