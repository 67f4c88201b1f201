"""`tournament run --url` on this process's API, whose jobs are done while the command waits."""

import json
from functools import partial

import httpx
import pytest
from click.testing import CliRunner

from games.client.transport import Transport
from players.models import Player
from tests.support.api import in_process, ok
from tests.support.work import work
from tournaments.cli.run import tournament
from tournaments.models import Tournament

CUP = {
    "name": "Cup",
    "game": "lama",
    "format": "round_robin",
    "seats": 2,
    "options": {"target_score": 5},
    "entrants": ["random", "greedy"],
}


def answer(request):
    headers = {"Authorization": request.headers["Authorization"]}
    url, query = request.url, dict(request.url.params)
    response = in_process(
        request.method, url.path, query, request.content, "application/json", headers
    )
    return httpx.Response(response.status_code, content=response.getvalue())


@pytest.fixture
def run(organiser, tmp_path, monkeypatch):
    def run(*arguments, key=organiser.key, meanwhile=work, server=answer, **fields):
        (tmp_path / "cup.json").write_text(json.dumps(CUP | fields))
        with monkeypatch.context() as patch:
            patch.setattr(httpx, "HTTPTransport", partial(httpx.MockTransport, server))
            patch.setattr(Transport, "wait", lambda *_: meanwhile())
            return CliRunner(env={"KORTBORD_URL": "http://localhost", "KORTBORD_KEY": key}).invoke(
                tournament, ["run", str(tmp_path / "cup.json"), *arguments], catch_exceptions=False
            )

    return run


def players(result):
    assert result.exit_code == 0, result.output
    return sorted(row["player"] for row in json.loads(result.stdout)["standings"])


def latest():
    return Tournament.objects.latest("created_at")


def test_a_rerun_reuses_its_player_and_takes_nobody_elses(run, rival):
    rival.new_player("search-simulations-1", bot="search", params={"simulations": 1})

    for _ in range(2):
        result = run("--json", entrants=["greedy", "search:simulations=1"])
        assert players(result) == ["greedy", "search-simulations-1-2"]


def test_entrants_keep_the_order_of_the_file(run):
    result = run("--json", entrants=["random", "search:simulations=1", "greedy"])

    entered = json.loads(result.stdout)["tournament"]["entrants"]
    assert entered == ["random", "search-simulations-1", "greedy"]


def test_a_refused_tournament_leaves_no_player_behind(run, owner):
    tuned = "search:simulations=1"
    for complaint, changes in {
        "Only an organiser": {"key": owner.key},
        "cannot have a chosen seed": {"rated": True, "seed": "s"},
        "no player named 'nobody'": {"entrants": [tuned, "nobody"]},
        "somebody else's player": {"entrants": ["north", tuned]},
    }.items():
        assert complaint in run(**{"entrants": [tuned, "greedy"]} | changes).stderr

    assert not Player.objects.filter(name__startswith="search-").exists()
    assert not Tournament.objects.exists()


def test_a_later_entrant_that_is_refused_cancels_it(run, owner):
    result = run(entrants=["search:simulations=1", "north"])

    assert (result.exit_code, latest().status) == (1, "cancelled")
    assert "somebody else's player" in result.stderr


def test_a_leaderboard_takes_late_entries_and_invitable_players(run, owner, rival):
    owner.new_player("invited", bot="careful", invitable=True)
    owner.new_player("private", bot="careful")
    rival.new_player("latecomer", bot="careful", invitable=True)
    rival.new_player("walk-in", bot="careful")
    ok(rival.patch("players/east/", invitable=True))  # remote, so a chosen seed keeps it out

    def meanwhile():
        for name in ("latecomer", "walk-in"):
            rival.post(f"tournaments/{latest().pk}/entries/", player=name)
        work()

    leaderboard = {"open_entry": True, "entry_seconds": 2, "enter_invitable": True, "seed": "s"}
    result = run("--json", meanwhile=meanwhile, **leaderboard)

    assert players(result) == ["greedy", "invited", "latecomer", "random", "walk-in"]
    assert result.stderr.count("Leaving out") == result.stderr.count("Leaving out east") == 1


def test_a_gauntlet_ends_with_its_verdict(run):
    result = run(format="gauntlet", entrants=["careful", "random"], rotations=200)

    assert "careful is better than random after" in result.stdout


def test_a_tournament_that_cannot_start_is_not_left_open(run):
    result = run(entrants=["greedy"])

    assert (result.exit_code, latest().status) == (1, "cancelled")
    assert "entrants" in result.stderr.splitlines()[-1]


def test_a_cancellation_ends_the_wait_for_entries_and_fails_the_run(run, organiser):
    def cancel():
        ok(organiser.post(f"tournaments/{latest().pk}/cancel/"))

    result = run(meanwhile=cancel, open_entry=True, entry_seconds=3600)

    assert result.exit_code == 1
    assert "was cancelled" in result.stderr


def test_ctrl_c_leaves_it_running_and_says_how_to_follow_or_cancel(run):
    def interrupt():
        raise KeyboardInterrupt

    result = run(meanwhile=interrupt)

    assert (result.exit_code, latest().status) == (1, "running")
    assert f"Follow it: http://localhost/tournaments/{latest().pk}/" in result.stderr
    assert f"http://localhost/api/v1/tournaments/{latest().pk}/cancel/" in result.stderr


def test_it_outlasts_a_restart_of_the_server(run):
    outage = [httpx.Response(502)] * 3

    def restarting(request):
        following = request.url.path.startswith("/api/v1/tournaments/") and request.method == "GET"
        return outage.pop() if following and outage else answer(request)

    assert players(run("--json", server=restarting)) == ["greedy", "random"]
    assert not outage


@pytest.mark.parametrize(("status", "exit_code", "made"), [(429, 0, 1), (502, 1, 0)])
def test_a_write_is_repeated_only_if_it_cannot_have_landed(run, status, exit_code, made):
    setback = [httpx.Response(status)]

    def faltering(request):
        return setback.pop() if setback and request.method == "POST" else answer(request)

    assert (run(server=faltering).exit_code, Tournament.objects.count()) == (exit_code, made)


@pytest.mark.parametrize(
    ("arguments", "changes", "complaint"),
    [
        ([], {"key": "wrong"}, "key is unknown"),
        ([], {"key": None}, "KORTBORD_KEY"),
        (["--workers", "2"], {}, "--workers is for the temporary server"),
        ([], {"entrants": ["greedy", "nobody"]}, "no player named 'nobody'"),
        ([], {"server": lambda _: httpx.Response(200, text="<html>")}, "as a Kortbord server does"),
        ([], {"server": lambda _: httpx.Response(503)}, "answered 503"),
    ],
)
def test_a_failure_is_one_line_and_creates_nothing(run, arguments, changes, complaint):
    result = run(*arguments, **changes)

    [line] = result.stderr.splitlines()
    assert complaint in line
    assert (result.exit_code, Tournament.objects.count()) == (1, 0)
