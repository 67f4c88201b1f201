"""Twenty `connect --seek` bots keep a leaderboard, while some die and the server restarts.

`SEEK_MATCHES` is how many matches a bot plays on average. `SEEK_GAME=lama` needs many more.
"""

import os
import subprocess
from collections import Counter
from contextlib import ExitStack
from functools import partial
from itertools import permutations
from statistics import correlation

import pytest

import kortbord
from tests.own_games.conftest import registry  # noqa: F401 (a fixture)
from tests.support.api import eventually, ok
from tests.support.bots import write_files
from tests.support.server import KORTBORD, Server

BOTS = [f"bot-{number}" for number in range(20)]
GAME, MATCHES = os.environ.get("SEEK_GAME", "darts"), int(os.environ.get("SEEK_MATCHES", "40"))
DARTS = """
from dataclasses import dataclass
import kortbord

@dataclass
class State:
    throws: list[int]
    to_move: int | None = 0

def apply(state, move):
    state.throws.append(int(move))
    state.to_move = len(state.throws) % 2 if len(state.throws) < 6 else None

GAME = kortbord.Game(
    name="darts", seats=range(2, 3), state_type=State, start=lambda *_: State([]), apply=apply,
    legal_moves=lambda state: [str(n) for n in range(40)], view=lambda state, seat: {},
    result=lambda state: {"places": kortbord.places([-sum(state.throws[n::2]) for n in (0, 1)])},
)
"""
BOT = """
import kortbord
careful = kortbord.bot("careful")

def choose(view, legal_moves, rng, params):
    if view["game"] == "darts":
        return str(params["strength"] + rng.randrange(8))
    is_careful = rng.randrange(19) < params["strength"]
    return careful(view, legal_moves, rng) if is_careful else rng.choice(legal_moves)
"""


def order_in_the_arena(game):
    exec(BOT, source := {})
    bots = {name: partial(choose_with, source["choose"], n) for n, name in enumerate(BOTS)}
    wins = Counter()
    for pair in permutations(BOTS, 2):
        played = kortbord.arena(game, {name: bots[name] for name in pair}, 10, seed=str(pair))
        wins.update({row["player"]: row["score"] for row in played.standings})
    return [name for name, _ in wins.most_common()]


def choose_with(choose, strength, view, legal_moves, rng):
    return choose(view, legal_moves, rng, {"strength": strength})


@pytest.fixture
def server(tmp_path):
    write_files(tmp_path, {"games/darts.py": DARTS, "bots/bot.py": BOT})
    settings = {"KORTBORD_GAMES_DIR": str(tmp_path / "games"), "KORTBORD_OPEN_SIGNUP": "true"}
    with Server(tmp_path, **settings) as server:
        yield server.start()


def leaderboard(server):
    rows = ok(server.api.get(f"games/{GAME}/leaderboard/"))["results"]
    return {row["player"]: row for row in rows}


def played(server):
    return Counter(
        {name: row["matches"] for name, row in leaderboard(server).items() if name in BOTS}
    )


def play_until(server, share):
    """Wait for this share of all the matches, and for every bot to finish two more."""
    before = played(server)
    eventually(lambda: played(server) > before + Counter(BOTS * 2), 300)
    eventually(lambda: played(server).total() >= share * MATCHES * len(BOTS), 30 * MATCHES)


def counted_once(server):
    """The leaderboard, if it has each player's finished rated matches and no more."""
    rows = leaderboard(server)
    for name, row in rows.items():
        if row["matches"] != sum(
            m["rated"] for m in server.api.matches(player=name, status="finished")
        ):
            return None
    return rows


def test_they_all_keep_playing_and_are_ranked_as_in_the_arena(server):
    keys, processes = {}, {}
    for name in BOTS:
        account = ok(server.api.post("accounts/", username=name, password="long enough"), 201)
        keys[name] = server.api.using(account["key"]).new_player(name).key

    def connect(name):
        command = [KORTBORD, "connect", f"bots/bot.py:strength={BOTS.index(name)}", "--seek", GAME]
        env = server.env | {"KORTBORD_URL": server.url, "KORTBORD_KEY": keys[name]}
        processes[name] = stack.enter_context(
            subprocess.Popen(command, env=env, cwd=server.folder, stdout=subprocess.DEVNULL)
        )
        stack.callback(processes[name].terminate)

    with ExitStack() as stack:
        for name in BOTS:
            connect(name)
        play_until(server, 0.3)
        for name in BOTS[::5]:
            processes[name].kill()
            connect(name)
        play_until(server, 0.5)
        server.process.kill()
        server.process.wait()
        server.start()
        play_until(server, 1)
        assert [process.poll() for process in processes.values()] == [None] * len(BOTS)

    for match in server.api.matches(status="running"):
        for name in set(match["players"]) & keys.keys():
            server.api.using(keys[name]).post(f"matches/{match['id']}/resign/")
    final = eventually(lambda: counted_once(server))
    server.run("manage", "rebuild_ratings", check=True)
    assert leaderboard(server) == final

    ranked = [name for name in final if name in keys]
    arena = order_in_the_arena(GAME if GAME != "darts" else server.folder / "games/darts.py")
    agreement = correlation(range(len(BOTS)), [arena.index(name) for name in ranked])
    print(f"{played(server).total()} seats, rank correlation {agreement:.3f}")  # noqa: T201
    assert agreement > 0.8
