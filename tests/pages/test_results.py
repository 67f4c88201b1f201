"""The pages say what the API says."""

from datetime import UTC, datetime

import pytest

from players.pages.chart import chart_of
from tests.pages.reading import read
from tests.support.api import ok
from tests.support.work import work

BOTS = ("greedy", "careful", "random")


def play(organiser, browsing, *entrants, **fields):
    cup = organiser.new_tournament(*entrants, options={"round_limit": 1}, **fields)
    work()
    report = ok(organiser.get(f"tournaments/{cup['id']}/standings/"))
    return read(browsing(), f"/tournaments/{cup['id']}/"), report


def test_standings_with_their_bars_and_the_heat_map(organiser, browsing):
    page, report = play(organiser, browsing, *BOTS, rotations=2, seed="cup")
    rows, met = report["standings"], report["head_to_head"]

    bars = [found for _, found in page.elements if found.get("class") == "interval"]
    assert [(bar["x1"], bar["x2"]) for bar in bars] == [
        (f"{row['low']:.1%}", f"{row['high']:.1%}") for row in rows
    ]
    first, *others = (row["player"] for row in rows)
    assert " ".join([first, *(f"{met[first][o]['score']:.0%}" for o in others)]) in page.text
    assert "data-refresh" not in page.html


def test_the_downloads_are_there(organiser, browsing):
    page, _ = play(organiser, browsing, *BOTS)

    downloads = [found["href"] for _, found in page.elements if "download" in found]
    assert [browsing().get(path).status_code for path in downloads] == [200, 200]


def test_a_bracket_ends_with_its_winner(organiser, browsing):
    page, report = play(organiser, browsing, *BOTS, format="knockout")

    assert "Bye: greedy" in page.text
    winner = report["standings"][0]["player"]
    assert f"Final {winner} ✓" in page.text
    assert f"{winner} wins the tournament." in page.text
    assert f"1 {winner} Winner" in page.text


def test_swiss_shows_every_round(organiser, browsing):
    page, _ = play(organiser, browsing, *BOTS, format="swiss", rounds=3)

    assert page.values_of("class").count("round-table") == 3
    assert all(f"Bye: {name}" in page.text for name in BOTS)


def test_a_gauntlet_shows_its_verdicts(organiser, browsing):
    page, _ = play(organiser, browsing, "careful", "random", format="gauntlet", rotations=1)

    assert "Is careful stronger?" in page.text
    assert "The results do not tell careful from random, after 2 matches" in page.text


def test_ratings_reach_the_ladder_and_the_players_chart(organiser, browsing):
    for _ in range(2):
        play(organiser, browsing, *BOTS, rated=True)
    best = ok(organiser.get("games/lama/leaderboard/"))["results"][0]

    assert f"1 {best['player']} {best['rating']:.1f}" in read(browsing(), "/").text
    assert (
        f"1 {best['player']} {best['matches']} {best['mu']:.1f}"
        in read(browsing(), "/games/lama/ladder/").text
    )
    page = read(browsing(), f"/players/{best['player']}/")
    assert [tag for tag, _ in page.elements].count("circle") == 2


def test_a_chart_keeps_its_points_between_its_gridlines():
    for values in ([0.0], [-3.2, 7.9, 1.0], [4.0, 4.0], [812.3, 1290.0]):
        days = [datetime(2030, 1, 1 + n, tzinfo=UTC) for n in range(len(values))]
        chart = chart_of({"bot": list(zip(days, values, strict=True))})
        bottom, _, top = chart.gridlines
        assert all(top.y <= point.y <= bottom.y for point in chart.trends[0].points)


@pytest.mark.parametrize(
    ("asked", "shown", "older"),
    [("", 1, True), ("2", 2, True), ("3", 3, False), ("99", 3, False), ("-1", 1, True)],
)
def test_a_long_list_is_paged(client, organiser, asked, shown, older):
    organiser.new_tournament("random", "greedy", rotations=45, options={"round_limit": 1})
    work()
    page = client.get("/players/greedy/matches/", {"page": asked}).text
    assert (f"Page {shown}<" in page, 'rel="next"' in page) == (True, older)
