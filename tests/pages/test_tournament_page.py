"""A tournament's page: the links of its tables, and what it tells those who take part."""

from collections import Counter

import pytest

from games.models import Match
from tests.pages.reading import read
from tests.support.api import ok
from tests.support.work import work
from tests.tournaments.cups import bots, control, new_cup, path, running
from tournaments.models import Tournament
from tournaments.pages import matches


@pytest.mark.parametrize(
    ("entrants", "setup"),
    [
        (2, {"format": "swiss", "rounds": 2}),
        (6, {"format": "swiss", "rounds": 3, "seats": 3}),
        (5, {"format": "knockout"}),
    ],
)
def test_a_tables_link_lists_its_own_matches_only(organiser, client, entrants, setup):
    cup = new_cup(organiser, *bots(organiser, entrants), rotations=2, **setup)
    work()
    state = Tournament.objects.get().state
    tables = [table for leg in state.draws.legs for table in leg.tables]
    page = read(client, f"/tournaments/{cup['id']}/")
    links = [found["href"] for _, found in page.elements if found.get("class") == "round-table"]
    listed = Counter()

    for table, link in zip(tables, links, strict=True):
        found = list(client.get(link).context["page_obj"])
        names = sorted(state.names[entrant] for entrant in table)
        assert [sorted(match.player_names) for match in found] == [names] * 2 * len(table)
        listed.update(found)

    assert listed == Counter(Match.objects.all())


def test_a_table_with_too_many_rotations_says_so(organiser, client, monkeypatch):
    monkeypatch.setattr(matches, "TABLE_ROTATIONS", 2)
    cup = new_cup(organiser, "greedy", "random", format="swiss", rotations=3)
    work()

    page = read(client, f"/tournaments/{cup['id']}/matches/?round=1&table=1")

    assert "at table 1 of round 1 Only the table's first 2 rotations" in page.text
    assert page.text.count("Replay") == 4


def test_entering_a_remote_player_warns_that_matches_start_together(organiser, owner, browsing):
    cup = new_cup(organiser, "greedy", start=False, open_entry=True, move_seconds=45)
    address = f"/tournaments/{cup['id']}/"
    organiser.new_player("hosted", bot="greedy")
    assert "start together" not in read(browsing("organiser"), address).text
    ok(owner.patch("players/south/", max_matches=2))
    ok(owner.post(path(cup, "entries/"), player="south"), 201)

    text = read(browsing("owner"), address).text

    assert "your matches start together, and each gives you 45 s for a move" in text
    assert "north plays up to 16 matches at once. south plays up to 2 matches" in text


def test_the_matches_that_wait_for_the_reader_are_listed_by_urgency(
    organiser, owner, rival, browsing
):
    for player in ("north", "south"):
        ok(owner.patch(f"players/{player}/", invitable=True))
    cup = new_cup(organiser, "north", "south", move_seconds=45)
    owner.new_match("north", "greedy")
    work()
    address, client = f"/tournaments/{cup['id']}/", browsing("owner")

    for later, sooner in (running(owner, cup), running(owner, cup)[::-1]):
        Match.objects.filter(pk=later["id"]).update(deadline="2100-01-02T00:00Z")
        Match.objects.filter(pk=sooner["id"]).update(deadline="2100-01-01T00:00Z")
        page = read(client, address)
        links = [link for link in page.values_of("href") if link.startswith("/matches/")]
        assert links[1:3] == [f"/matches/{match['id']}/" for match in (sooner, later)]

    assert "2 matches are waiting for your move. You have 45 s for each move." in page.text
    assert "waiting for your move" not in read(browsing("rival"), address).text
    control(organiser, cup, "pause")
    assert "No clock runs until" in read(client, address).text
