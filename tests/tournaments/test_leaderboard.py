import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from openskill.models import BradleyTerryFull

from games.services.bots import create_house_bots
from players.models import Player, Rating, RatingPeriod
from players.services import ratings
from tests.support.api import ok, refused
from tests.support.work import EndlessLease, work
from tournaments.models import Tournament
from tournaments.services.ratings import rebuild
from tournaments.services.running import advance

SHORT = {"options": {"target_score": 10}}


def play(organiser, *entrants, **fields):
    tournament = organiser.new_tournament(*entrants, **{"rated": True, **SHORT, **fields})
    work()
    return tournament


def board(api, game="lama"):
    return ok(api.get(f"games/{game}/leaderboard/"))["results"]


def history(api, name, **query):
    return ok(api.get(f"players/{name}/ratings/", **query))["results"]


def pages(api, path):
    page = ok(api.get(path, limit=1))
    yield from page["results"]
    while page["next"]:
        page = ok(api.get(page["next"].removeprefix("http://testserver")))
        yield from page["results"]


def test_the_leaderboard_is_openskill_over_the_records_in_schedule_order(organiser, anyone):
    tournament = play(organiser, "random", "greedy", "careful", seats=3, rotations=3)

    model = BradleyTerryFull(tau=0.02)
    skills = {name: model.rating() for name in tournament["entrants"]}
    for rotation in range(3):
        for number in range(3):
            match = uuid.uuid5(uuid.UUID(tournament["id"]), f"0:0:{rotation}:{number}")
            record = anyone.record({"id": match})
            after = model.rate([[skills[n]] for n in record["players"]], record["result"]["places"])
            skills |= {name: team[0] for name, team in zip(record["players"], after, strict=True)}

    rows = board(anyone)
    assert {row["player"]: (row["mu"], row["sigma"], row["matches"]) for row in rows} == {
        name: (skill.mu, skill.sigma, 9) for name, skill in skills.items()
    }
    assert [row["rank"] for row in rows] == [1, 2, 3]
    assert [row["rating"] for row in rows] == sorted(s.ordinal() for s in skills.values())[::-1]
    assert board(anyone, "idiot") == []


def test_unrated_and_cancelled_tournaments_rate_nobody(organiser, anyone):
    play(organiser, "random", "greedy", rated=False)
    organiser.new_player("asleep")
    cancelled = play(organiser, "random", "greedy", "asleep")
    ok(organiser.post(f"tournaments/{cancelled['id']}/cancel/"))

    for tournament in Tournament.objects.all():
        advance(str(tournament.pk), EndlessLease())

    assert (rebuild("lama"), board(anyone)) == (0, [])


def test_rating_twice_changes_nothing(organiser, anyone):
    play(organiser, "random", "greedy")
    before = board(anyone)

    advance(str(Tournament.objects.get().pk), EndlessLease())

    assert len(before) == 2
    assert board(anyone) == before


def test_history_adds_up_to_the_rating_and_both_lists_are_paged(organiser, anyone):
    first = play(organiser, "random", "greedy")
    second = play(organiser, "random", "careful", rotations=2)
    other = play(organiser, "random", "greedy", game="idiot", options={})

    everything = history(anyone, "RANDOM")
    lama = history(anyone, "random", game="lama")
    [now] = [row for row in board(anyone) if row["player"] == "random"]

    assert [row["tournament"] for row in everything] == [other["id"], second["id"], first["id"]]
    assert [row["matches"] for row in lama] == [4, 2]
    assert lama[0]["rating"] == now["rating"] == pytest.approx(sum(row["change"] for row in lama))
    assert list(pages(anyone, "players/random/ratings/")) == everything
    assert list(pages(anyone, "games/lama/leaderboard/")) == board(anyone)


def test_a_rebuild_follows_the_order_of_rating_and_not_the_clock(organiser, anyone):
    first = play(organiser, "random", "greedy", "careful")
    play(organiser, "careful", "random", rotations=3)
    before = board(anyone), history(anyone, "random")
    Tournament.objects.filter(pk=first["id"]).update(ended_at=timezone.now())
    Rating.objects.update(mu=0, rank=9)

    call_command("rebuild_ratings", stdout=(said := StringIO()))

    assert (board(anyone), history(anyone, "random")) == before
    assert "lama: rebuilt from 2 " in said.getvalue()


def test_equal_ratings_share_a_rank(anyone):
    a, b, c, d = Player.objects.values_list("pk", flat=True)[:4]
    with ratings.locked_leaderboard("lama") as leaderboard:
        rated = leaderboard.periods.create(tournament_id=uuid.uuid4(), ended_at=timezone.now())
        rerating = ratings.Rerating(before={})
        rerating.add(([a, b], [1, 2]))
        rerating.add(([c, d], [1, 2]))
        ratings.apply(rated, rerating)
        ratings.rank(leaderboard)

    assert [row["rank"] for row in pages(anyone, "games/lama/leaderboard/")] == [1, 1, 3, 3]


def test_unknown_names_are_refused(anyone):
    refused(anyone.get("games/chess/leaderboard/"), 404, "not_found")
    refused(anyone.get("players/nobody/ratings/"), 404, "not_found")
    refused(anyone.get("players/random/ratings/", game="chess"), 400, "invalid")
    refused(anyone.get("players/", invitable="perhaps"), 400, "invalid")


def test_players_are_filtered_by_invitable_and_mine(owner, rival, anyone):
    ok(owner.patch("players/north/", invitable=True))

    def names(**query):
        return [player["name"] for player in ok(owner.get("players/", **query))["results"]]

    assert names(invitable="true") == ["north"]
    assert names(invitable="false", owner="owner") == ["south"]
    assert names(mine="true") == ["north", "south"]
    assert names(mine="false") == ["careful", "east", "greedy", "learned", "random", "search"]
    refused(anyone.get("players/", mine="true"), 401, "not_authenticated")


@pytest.mark.django_db(transaction=True)
def test_tournaments_that_finish_at_once_are_each_counted_once(organiser, anyone):
    create_house_bots()
    for _ in range(2):
        play(organiser, "random", "greedy", rated=False, rotations=5)
    Tournament.objects.update(rated=True, status="running", ended_at=None)
    together = threading.Barrier(4)

    def finish(tournament):
        together.wait(60)
        try:
            advance(str(tournament.pk), EndlessLease())
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(finish, [*Tournament.objects.all(), *Tournament.objects.all()]))
    work()  # the one that lost the race works its ratings out again
    before = board(anyone)

    assert [row["matches"] for row in before] == [20, 20]
    assert RatingPeriod.objects.count() == rebuild("lama") == 2
    assert board(anyone) == before
