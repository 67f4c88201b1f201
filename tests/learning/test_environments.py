"""`kortbord.env` and `kortbord.gym_env`."""

import copy
import json
import pickle
import sys
from functools import partial

import numpy as np
import psutil
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import TimeLimit
from pettingzoo.test import api_test, seed_test

import kortbord
from games.rules import GAMES
from tests.support.bots import FIRST, write_files
from tournaments.verification.records import check_record

EDITIONS = [
    ("lama", {"round_limit": 2}),
    ("lama", {"round_limit": 2, "edition": "party"}),
    ("idiot", {"move_limit": 60}),
]
every_table = pytest.mark.parametrize(
    ("game", "seats", "options"),
    [(game, seats, options) for game, options in EDITIONS for seats in GAMES[game].seats],
    ids=str,
)


def play_out(env, seed):
    """Take the first legal action to the end, and return the last reward and the seat."""
    _, info = env.reset(seed=seed)
    is_over = False
    while not is_over:
        assert np.array_equal(env.action_masks(), info["action_mask"])
        _, reward, is_over, _, info = env.step(info["action_mask"].argmax())
        assert is_over or reward == 0
    return reward, info["seat"]


# PettingZoo spares its own card games these two, by name.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@every_table
def test_pettingzoo_accepts_it(game, seats, options, capsys):
    make = partial(kortbord.env, game, seats, options)
    api_test(make(), num_cycles=100)
    seed_test(make, num_cycles=100)
    assert "Passed API test" in capsys.readouterr().out


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
@every_table
def test_gymnasium_accepts_it(game, seats, options):
    with kortbord.gym_env(game, ["random"] * (seats - 1), options) as env:
        check_env(env)


@pytest.mark.parametrize("game", GAMES)
def test_the_agents_play_the_match_that_bots_would(game):
    env, match, rewards = kortbord.env(game, 3), kortbord.new_match(game, 3, seed=7), {}
    env.reset(seed=7)
    for agent in env.agent_iter():
        seen, rewards[agent], is_over, _, _ = env.last()
        view = match.view(env.possible_agents.index(agent))
        assert np.array_equal(seen["observation"], kortbord.encode(view, match.history))
        legal = [kortbord.moves(game)[action] for action in seen["action_mask"].nonzero()[0]]
        assert sorted(legal) == sorted(match.legal_moves())
        env.step(None if is_over else kortbord.moves(game).index(match.legal_moves()[0]))
        if not is_over:
            match.play(match.legal_moves()[0])

    places = match.result()["places"]
    assert sorted(places) == [1, 2, 3]
    assert rewards == {f"seat_{seat}": 2 - place for seat, place in enumerate(places)}
    assert check_record(json.loads(json.dumps(env.record()))).result() == match.result()
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_seed_decides_the_later_deals_and_they_differ():
    def deals():
        env = kortbord.env("lama")
        env.reset(seed=1)
        return [env.reset() or env.record()["seed"] for _ in range(3)]

    assert deals() == deals()
    assert len(set(deals())) == 3


@pytest.mark.parametrize(
    ("action", "cause"),
    [(0, "'play 1' is not legal"), *((bad, "from 0 to 15") for bad in (-1, 16, 1.0, "draw", None))],
)
def test_an_agents_bad_action_is_explained_and_changes_nothing(action, cause):
    env = kortbord.env("lama")
    env.reset(seed="example")
    with pytest.raises(kortbord.BadMove, match=cause):
        env.step(action)
    assert env.record()["moves"] == []


def test_the_learner_takes_every_seat_against_any_kind_of_bot(tmp_path):
    write_files(tmp_path, {"first.py": FIRST})
    others, seats = set(psutil.Process().children()), set()
    opponents = [tmp_path / "first.py", "learned", lambda view, legal_moves, rng: legal_moves[0]]
    with kortbord.gym_env("lama", opponents, {"round_limit": 1}) as env:
        for seed in range(12):
            reward, seat = play_out(env, seed)
            record = env.record()
            places = check_record(record).result()["places"]
            assert (record["players"][seat], record["forced"]) == ("learner", [])
            assert reward == pytest.approx(np.sign(np.subtract(places, places[seat])).sum() / 3)
            seats.add(seat)
    assert seats == {0, 1, 2, 3}
    assert set(psutil.Process().children()) <= others


COPIERS = [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
COUNTING = "def choose(view, moves, rng, history):\n    return moves[-(len(history) % 5 == 0)]"


def first_move(view, legal_moves, rng, history):
    return legal_moves[0]


@pytest.mark.parametrize("copied", COPIERS, ids=["deepcopy", "pickle"])
@pytest.mark.parametrize("game", GAMES)
def test_a_copy_of_every_seat_goes_on_by_itself(game, copied):
    def play(env, steps):
        for _ in env.agent_iter(steps):
            seen, _, is_over, _, _ = env.last()
            env.step(None if is_over else seen["action_mask"].argmax())
        return env.record(), env.observe("seat_0")["observation"].tolist()

    env = kortbord.env(game)
    env.reset(seed=1)
    before, other = play(env, 9), copied(env)
    after = play(other, 20)
    assert play(env, 0) == before != after
    assert play(env, 20) == after


@pytest.mark.parametrize("copied", COPIERS, ids=["deepcopy", "pickle"])
def test_a_copy_of_one_seat_has_opponents_of_its_own(tmp_path, copied):
    def play(env, steps):
        for _ in range(steps):
            env.step(env.action_masks().argmax())
        return env.record()

    file = write_files(tmp_path, {"counting.py": COUNTING}) / "counting.py"
    with kortbord.gym_env("lama", [file, kortbord.bot("learned"), first_move, "random"]) as env:
        with copied(env) as unused, pytest.raises(ResetNeeded):
            unused.step(0)
        env.reset(seed=1)
        before = play(env, 3)
        with copied(env) as other:
            after, next_match = play(other, 6), other.reset()[0]
        assert play(env, 0) == before != after
        assert play(env, 6) == after
        assert np.array_equal(env.reset()[0], next_match)


@pytest.mark.parametrize("make", [kortbord.env, partial(kortbord.gym_env, opponents=["greedy"])])
def test_the_table_is_returned_or_printed(make, capsys):
    text, printing = make("lama", render_mode="ansi"), make("lama", render_mode="human")
    for env in (text, printing):
        env.reset(seed=1)
    assert capsys.readouterr().out == text.render() + "\n"
    assert (json.loads(text.render())["hand"], printing.render_mode) == (None, "human")
    with pytest.raises(ValueError, match="'ansi', 'human' or None, not 'rgb_array'"):
        make("lama", render_mode="rgb_array")


def test_truncated_agents_leave_with_no_action():
    env = kortbord.env("lama", 3)
    env.truncations = dict.fromkeys(env.agents, True)
    for _ in env.agent_iter(3):
        env.step(None)
    assert (env.agents, env.record()["moves"]) == ([], [])


def test_a_truncated_learner_may_send_no_action_too():
    env = TimeLimit(kortbord.gym_env("lama", ["greedy"]), 1)
    last, *_, is_truncated, _ = env.step(env.reset(seed=1)[1]["action_mask"].argmax())
    seen, *outcome, _ = env.step(None)
    assert (is_truncated, outcome, seen.tolist()) == (True, [0, False, True], last.tolist())


def test_three_illegal_actions_in_a_row_lose_the_match():
    env, pink = kortbord.gym_env("lama", ["greedy"]), kortbord.moves("lama").index("play pink")
    with pytest.raises(ResetNeeded):
        env.step(pink)
    env.reset(seed=1)

    steps = [env.step(pink) for _ in range(3)]

    assert [(reward, is_over, info["forced"]) for _, reward, is_over, _, info in steps] == [
        (0, False, True),
        (0, False, True),
        (-1, True, True),
    ]
    with pytest.raises(ResetNeeded):
        env.step(pink)


def test_an_opponent_that_fails_stops_the_training():
    def broken(view, legal_moves, rng):
        return view["hnad"]

    with pytest.raises(kortbord.BotFailure, match=r"(?s)broken failed at turn \d.*hnad"):
        play_out(kortbord.gym_env("lama", [broken]), seed=1)


@pytest.mark.parametrize(
    ("make", "arguments", "error", "cause"),
    [
        (kortbord.env, ["uno"], kortbord.UnknownGame, "uno"),
        (kortbord.env, ["idiot", 6], kortbord.BadSeatCount, "2 to 5 seats"),
        (kortbord.env, ["lama", 2, {"edition": "x"}], kortbord.BadOptions, "edition"),
        (kortbord.gym_env, ["lama", "careful"], TypeError, "must be a list"),
        (kortbord.gym_env, ["lama", []], kortbord.BadSeatCount, "2 to 6 seats"),
        (kortbord.gym_env, ["lama", ["carful"]], kortbord.BadBot, "carful"),
    ],
)
def test_bad_arguments_are_explained(make, arguments, error, cause):
    with pytest.raises(error, match=cause):
        make(*arguments)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    for package in ("gymnasium", "pettingzoo"):
        monkeypatch.setitem(sys.modules, package, None)
    for make in (kortbord.env, partial(kortbord.gym_env, opponents=["greedy"])):
        with pytest.raises(ModuleNotFoundError, match=r"kortbord\[learn\]"):
            make("lama")
