"""A server with a game from a file: one that works, one that fails, and one that has gone."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.test import Client
from django.utils import timezone

from games.models import BotFault, Job, Match
from games.rules import GAMES
from players.common.api.inputs import Input
from players.models import Account
from tests.competitions.classes import Class
from tests.dashboard.browsing import every_page
from tests.own_games.sources import RAISES_ON_THREE, TAKE, WHIST, with_fields
from tests.pages.reading import MARKUP, Page, read
from tests.support.api import ok, refused, sent, whole
from tests.support.bots import FIRST
from tests.support.work import deliver, let_time_pass, work
from tournaments.cli.verify import verify
from tournaments.formats import matchmaking


def signed_in(username):
    client = Client()
    client.force_login(Account.objects.get(username=username))
    return client


def verified(text):
    return CliRunner().invoke(verify, ["-"], input=text).output


def export_of(api, cup):
    return whole(api.get(f"tournaments/{cup['id']}/export.jsonl"))


def test_only_the_house_bots_that_differ_are_offered(install, owner, organiser):
    install()
    owner.new_player("mine", bot="search")

    assert [bot["name"] for bot in ok(owner.get("games/nim/"))["bots"]] == ["random", "greedy"]
    offered = read(signed_in("owner"), "/games/nim/play/").values_of("value")
    assert {"random", "greedy", "careful", "search", "learned", "mine"} & {*offered} == {
        "random",
        "greedy",
    }
    waiting = owner.new_match("north", None, game="nim")
    cup = {"name": "Cup", "game": "nim", "format": "swiss", "seats": 2}
    for answer in (
        owner.post("matches/", game="nim", players=["north", "mine"]),
        owner.post(f"matches/{waiting['id']}/join/", player="learned"),
        organiser.post("tournaments/", entrants=["greedy", "careful"], **cup),
    ):
        assert "does not play Nim" in refused(answer, 400, "invalid")["detail"]


@pytest.mark.slow
def test_a_ladder_with_more_seats_than_bots_rates_only_those(
    install, uploads, organiser, account, monkeypatch
):
    monkeypatch.setattr(matchmaking, "MOST_MATCHES", 12)
    plain = {"    strategy=strategy,\n    imagine=imagine,\n": "", "range(2, MOST": "range(4, MOST"}
    install(plain, source=WHIST.read_text())
    course = Class(
        organiser, game="whist", seats=4, options={}, baselines=["random"], baseline_matches=4
    )

    course.join(account("ada"), "ada", FIRST)
    work()
    course.close()
    work()

    assert set(course.lines()) == {"ada", "greedy", "random"}
    result = course.results()["ada"]
    assert (result["plays_like"], result["agreement"]) == ("greedy", "1.0")
    assert course.final()["status"] == "finished"
    assert verified(export_of(organiser, course.final())).startswith("OK")


def test_its_text_stays_text_and_its_schema_is_served(install, owner, client):
    install(
        with_fields(
            f"rules={'**Take** ' + MARKUP!r}, title={MARKUP!r}, draw=lambda v: str(v['seat'])"
        )
    )
    match = owner.new_match("north", "south", game="nim")

    for path in (
        "/",
        "/guide/",
        "/games/nim/rules/",
        "/games/nim/play/",
        f"/matches/{match['id']}/",
    ):
        assert "<blink" not in read(signed_in("owner"), path).html
    assert "<strong>Take</strong>" in read(client, "/games/nim/rules/").html
    assert owner.match(match, text=True, seat=1)["text"] == "1"
    schemas = json.loads(owner.get("/api/schema/", format="json").content)["components"]["schemas"]
    assert schemas["NimView"]["properties"]["game"]["const"] == "nim"


def test_a_resignation_needs_no_result_from_the_game(install, owner):
    install()
    match = owner.new_match("north", "south", game="nim")

    result = ok(owner.north.post(f"matches/{match['id']}/resign/"))["result"]

    assert result == {"places": [2, 1], "scores": None, "reason": "forfeit"}


def test_an_error_stops_only_its_own_match_with_a_report(install, owner, caplog):
    install(RAISES_ON_THREE)
    stopped, other = (owner.new_match("north", "south", game="nim") for _ in range(2))

    answer = ok(owner.play([sent(stopped, "take 3"), sent(other, "take 2")]))

    assert [result["status"] for result in answer["results"]] == [200, 200]
    assert owner.match(other)["status"] == "running"
    (stopped,) = owner.matches(end_reason="game_error")
    assert stopped["view"]["game_error"] == "The game raised KeyError in apply (game.py, line 22)."
    assert (stopped["result"]["places"], stopped["forced"]) == ([1, 1], [])
    assert "KeyError: 'take 3'" in caplog.text
    assert verified(json.dumps(owner.record(stopped))).startswith("OK")


def test_a_stopped_match_is_replayed_without_failing_again(install, owner, client, tmp_path):
    calls = tmp_path / "calls"
    install({TAKE: f"    open({str(calls)!r}, 'a').write('x') and 1 / 0\n"})
    ok(owner.move(match := owner.new_match("north", "south", game="nim")))

    frames = client.get(f"/matches/{match['id']}/reels/0/").json()["frames"]
    events = ok(owner.get(f"matches/{match['id']}/events/"))["events"]

    assert ("game_error" in frames[-1]["view"], len(events), calls.read_text()) == (True, 1, "x")


@pytest.mark.parametrize(
    "mistake",
    [
        RAISES_ON_THREE,
        {"list(range(7))": "1 / 0"},
        {TAKE: ""} | with_fields("max_moves=30"),
        {'{"heap": list(state.heap)}': '{"top": state.heap[0]}'},
    ],
    ids=["apply", "start", "endless", "view"],
)
def test_a_tournament_ends_all_the_same_and_blames_no_bot(install, organiser, mistake):
    install(mistake)
    cup = organiser.new_tournament("random", "greedy", game="nim", rotations=5, seed="1")

    work()

    assert organiser.tournament(cup)["status"] == "finished"
    assert organiser.matches(tournament=cup["id"], end_reason="game_error")
    assert not BotFault.objects.exists()
    assert {(row["forfeits"], row["forced_moves"]) for row in organiser.standings(cup)} == {(0, 0)}
    assert verified(export_of(organiser, cup)).startswith("OK: 10 records")
    for path in (
        f"/admin/tournaments/tournament/{cup['id']}/change/",
        f"/tournaments/{cup['id']}/",
    ):
        assert "An error in the game stopped" in read(signed_in("organiser"), path).text


def test_a_stopped_match_moves_no_rating(install, organiser):
    install(RAISES_ON_THREE)
    cup = organiser.new_tournament("random", "greedy", game="nim", rotations=30, rated=True)

    work()

    stopped = organiser.matches(tournament=cup["id"], end_reason="game_error")
    rated = {row["matches"] for row in ok(organiser.get("games/nim/leaderboard/"))["results"]}
    assert (bool(stopped), rated) == (True, {60 - len(stopped)})


@pytest.fixture(params=["which is missing", "but version 2 is installed"])
def remove_nim(request, install):
    """Removes the game or changes its version. Returns what the server should then say."""

    def remove_nim():
        del GAMES["nim"]
        Input.reader.cache_clear()
        if "2" in request.param:
            install(with_fields("version=2"))
        return f"This needs version 1 of the game nim, {request.param}."

    return remove_nim


@pytest.mark.slow
def test_lists_standings_and_results_outlast_the_game(
    install, remove_nim, uploads, owner, organiser, admin, account, monkeypatch
):
    monkeypatch.setattr(matchmaking, "MOST_MATCHES", 6)
    install()
    cup = organiser.new_tournament("random", "greedy", game="nim", format="swiss", rated=True)
    unstarted = organiser.new_tournament("random", "greedy", game="nim", start=False)
    done, still_open = (Class(organiser, game="nim", options={}) for _ in range(2))
    ada = done.join(account("ada"), "ada", FIRST)
    still_open.join(account("bob"), "bob", FIRST)
    match = owner.new_match("north", "greedy", game="nim", move_seconds=1)
    for _ in range(3):
        let_time_pass(2)
        work()
    done.close()
    work()
    lists = ["competitions/", "tournaments/", "games/nim/leaderboard/", "players/greedy/ratings/"]
    lists += [f"tournaments/{cup['id']}/{rest}" for rest in ("", "standings/", "export.jsonl")]
    for course in (done, still_open):
        lists += map(
            course.path, ["", "leaderboard/", "results.csv", "records.jsonl", "similarity/"]
        )
    lists += [f"matches/{match['id']}/record/"]
    before = {path: whole(organiser.get(path)) for path in lists}
    results = [each["result"] for each in owner.matches()]

    missing = remove_nim()

    assert {path: whole(organiser.get(path)) for path in lists} == before
    assert [each["result"] for each in owner.matches()] == results
    assert done.review(ada)["player"] == "ada"
    pages = ["/", "/matches/", "/tournaments/", "/competitions/", "/games/nim/leaderboard/"]
    pages += ["/players/greedy/", "/players/ada/", f"/tournaments/{cup['id']}/", "/hand-in/"]
    pages += [f"/competitions/{course.id}/" for course in (done, still_open)]
    for username, paths in (("ada", pages), ("bob", pages), ("admin", every_page())):
        for path in paths:
            read(signed_in(username), path)
    assert missing in read(signed_in("owner"), f"/matches/{match['id']}/").text
    assert missing in Page(Client().get(f"/matches/{match['id']}/reels/0/"), 409).text
    if "nim" not in GAMES:
        assert "nim is not installed" in Page(Client().get("/games/nim/rules/"), 404).text
    assert missing in verified(export_of(organiser, cup))
    for answer in (
        owner.get(f"matches/{match['id']}/events/"),
        organiser.get(still_open.path("kit.zip")),
        organiser.post(f"tournaments/{unstarted['id']}/start/"),
    ):
        assert refused(answer, 409, "game_missing")["detail"] == missing
    assert still_open.edit(name="Renamed")["game_version"] == 1


def test_an_account_in_such_a_match_can_be_erased(install, remove_nim, owner, rival):
    install()
    match = owner.new_match("north", None, game="nim")
    ok(rival.post(f"matches/{match['id']}/join/", player="east"))
    remove_nim()

    assert rival.delete("accounts/rival/").status_code == 204

    assert owner.match(match)["status"] == "cancelled"


def test_play_waits_for_the_game_to_come_back_and_costs_nobody_a_move(
    install, remove_nim, uploads, owner, organiser, admin, account, monkeypatch
):
    monkeypatch.setattr(matchmaking, "MOST_MATCHES", 6)
    install()
    timed = owner.new_match("north", "south", game="nim", move_seconds=1)
    cup = organiser.new_tournament("random", "greedy", game="nim")
    course = Class(organiser, game="nim", options={})
    ada = course.join(account("ada"), "ada")

    missing = remove_nim()
    ok(ada.upload("ada", FIRST), 201)
    let_time_pass(5)
    for _attempt in range(7):
        for job in Job.objects.all():
            deliver(job)

    assert set(Job.objects.values_list("error", "parked")) == {(missing, False)}
    assert "wait for version 1 of the game nim" in read(signed_in("admin"), "/admin/").text
    assert missing in read(Client(), f"/competitions/{course.id}/").text
    assert "Cancel the match" in read(signed_in("owner"), f"/matches/{timed['id']}/").text
    assert ok(owner.get("turns/"))["turns"] == []
    assert refused(owner.move(timed), 409, "game_missing")["detail"] == missing
    assert Match.objects.get(pk=timed["id"]).deadline > timezone.now() + timedelta(seconds=5)

    install()
    Job.objects.update(error="")
    work()

    assert ok(owner.move(timed))["forced"] == []
    assert organiser.tournament(cup)["status"] == "finished"
    assert course.lines()["ada"]["matches"] > 0
