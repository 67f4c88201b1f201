"""What a bot is told of the match so far."""

import json
from random import Random

import pytest

import kortbord
from games.bots.autoplay import autoplay, seat_contexts
from games.bots.house.simple import random_bot
from games.bots.process.choose_function import takes
from games.engine.record import history_of
from games.engine.referee import Referee
from games.engine.replay import History
from games.engine.snapshot import resume, snapshot
from games.rules import GAMES
from tests.rules.contract import ZONES, every_table, piles, playthrough
from tests.support.bots import LoneBot, needs, write_files
from tests.support.diaries import DIARISTS, check_diary, read_diary
from tests.support.server import ROOT

SHORT = {"lama": {"round_limit": 3}, "idiot": {"move_limit": 60}}
LANGUAGES = ["diarist.py", pytest.param("diarist.js", marks=needs("node"))]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", "30")
    return write_files(tmp_path, DIARISTS)


def new(game="lama", seed="a"):
    return Referee.start(GAMES[game], 2, SHORT[game], seed)


def events_of(referee):
    return list(History.of(referee).events())


def step(referee, bot, contexts):
    assert not autoplay(referee, [bot, random_bot], lambda: False, contexts)


@pytest.mark.parametrize("name", LANGUAGES)
@pytest.mark.parametrize("game", GAMES)
def test_in_the_arena_a_bot_knows_every_event_so_far(folder, name, game):
    played = kortbord.arena(game, [folder / name, "random"], 4, "a", SHORT[game])
    assert played.faults == {}
    matches = [list(history_of(record, GAMES[game]).events()) for record in played.records]
    check_diary(folder, zip(matches, [0, 1, 0, 1], strict=True))


@pytest.mark.parametrize("name", LANGUAGES)
def test_interleaved_matches_and_restarts_lose_nothing(folder, name):
    referees = [new(seed=seed) for seed in "ab"]
    tables = [(referee, seat_contexts(referee)) for referee in referees]
    with LoneBot(folder / name) as bot:
        for count in range(1, 200):
            for referee, contexts in tables:
                step(referee, bot, contexts)
            if count == 15:
                bot.close()
    check_diary(folder, [(events_of(referee), 0) for referee in referees])


@needs("node")
def test_a_program_is_sent_each_event_once_and_told_what_to_forget(folder):
    with LoneBot(folder / "diarist.js") as bot:
        for referee in (referees := [new(seed=seed) for seed in "abc"]):
            autoplay(referee, [bot, random_bot])
    diary = read_diary(folder)
    last_turns = [max(e["turn"] for e in events_of(r) if e["seat"] == 0) for r in referees]
    assert sum(entry["sent"] for entry in diary) == sum(last_turns)
    assert {entry["remembered"] for entry in diary} == {1}


def test_a_match_that_was_forgotten_is_sent_again(folder, monkeypatch):
    monkeypatch.setattr("games.bots.process.history.MOST_MATCHES", 1)
    tables = [(referee, seat_contexts(referee)) for referee in (new(seed="a"), new(seed="b"))]
    with LoneBot(folder / "diarist.py") as bot:
        for _ in range(200):
            for referee, contexts in tables:
                step(referee, bot, contexts)
    check_diary(folder, [(events_of(referee), 0) for referee, _ in tables])


def test_moves_that_were_thrown_away_leave_the_history(folder):
    first = new()
    saved = History.of(first).until(0), snapshot(first)
    with LoneBot(folder / "diarist.py") as bot:
        for _ in range(6):
            step(first, bot, seat_contexts(first, "same"))
        again = resume(*saved)
        again.force()
        while again.turn < 8 or again.to_move != 0:
            again.play(again.legal_moves()[0])
        again = resume(History.of(again), snapshot(again))  # as another job finds it
        step(again, bot, seat_contexts(again, "same"))
    assert read_diary(folder)[-1]["history"] == events_of(again)[:-1]


def test_a_bot_that_does_not_ask_costs_no_event(tmp_path, monkeypatch):
    monkeypatch.setattr(Referee, "event", pytest.fail)
    write_files(tmp_path, {"bot.py": "choose = lambda view, legal, rng, history=None: legal[0]"})
    with LoneBot(tmp_path / "bot.py") as bot:
        assert autoplay(new(), [bot, bot]) == []


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda view, legal, rng, history: 0, True),
        (lambda view, legal, rng, *, history: 0, True),
        (lambda view, legal, rng, history=(): 0, False),
        (lambda view, legal, history: 0, False),
        (lambda *arguments, **keywords: 0, False),
        (max, False),
    ],
)
def test_only_a_parameter_with_no_default_asks(function, expected):
    assert takes(function, "history") is expected


def test_a_decorator_that_supplies_its_own_history_goes_on_working():
    def wrapper(view, legal, rng):
        pass

    wrapper.__wrapped__ = lambda view, legal, rng, history: 0
    assert not takes(wrapper, "history")


@every_table
def test_rearranging_unseen_cards_changes_nothing_in_a_history(game, seats, variant):
    """Two deals that differ in hidden cards give one history for as long as the views agree."""
    rng, compared = Random(seats), 0
    for seed in "abcdefgh":
        real = Referee.start(game, seats, variant, seed)
        other = real.copy()
        hidden = [*other.state.hands[1:], *piles(other.state, ZONES[game.name].secret)]
        places = [(pile, index) for pile in hidden for index in range(len(pile))]
        for (one, i), (another, j) in (rng.sample(places, 2) for _ in range(3)):
            one[i], another[j] = another[j], one[i]
        told, told_otherwise = seat_contexts(real)[0], seat_contexts(other)[0]
        for effects in playthrough(real, rng):
            if "round_end" in effects or real.moves[-1] not in other.legal_moves():
                break  # The table has seen cards that differ.
            other.play(real.moves[-1])
            if other.view(0) != real.view(0):
                break
            assert told.events_since(real.turn - 1) == told_otherwise.events_since(real.turn - 1)
            compared += 1
    assert compared


def test_a_round_ends_with_the_hands_that_were_scored():
    match = kortbord.new_match("lama", seed="a")
    hands = [match.view(seat)["hand"] for seat in range(2)]
    match.play("quit")
    assert match.play("quit")["round_end"]["hands"] == hands


def test_the_remembering_example_leaves_on_top_what_its_rival_drew_on():
    choose = kortbord.bot(ROOT / "examples/remembering.py")
    view = {"game": "lama", "seat": 0, "scores": [0, 0], "hand": ["3", "4"]}
    view["discards"] = ["4", "5", "6", "llama", "1", "2", "3"]
    plays = [{"seat": 0, "move": f"play {card}"} for card in view["discards"][1:]]
    drew, old_round = {"seat": 1, "move": "draw"}, {"seat": 0, "move": "quit", "round_end": {}}

    def answer(*history):
        return choose(view, ["play 3", "play 4", "quit"], Random(), history)

    assert answer(drew, *plays) == "play 4"
    assert answer(*plays) == answer(drew, old_round, *plays) == "play 3"


@pytest.mark.parametrize(
    ("example", "game", "options"),
    [
        ("remembering.py", "lama", {"edition": "party"}),
        ("searching.py", "lama", {"round_limit": 3}),
        ("searching.py", "idiot", {"move_limit": 50}),
    ],
)
def test_an_example_plays_in_its_own_way(folder, example, game, options):
    own, plain = (
        kortbord.arena(game, [bot, "careful"], 2, "a", options)
        for bot in (ROOT / "examples" / example, "greedy")
    )
    assert own.faults == {}
    assert [r["moves"] for r in own.records] != [r["moves"] for r in plain.records]


def test_a_program_that_reads_only_the_start_of_one_request_still_finds_its_moves(tmp_path):
    first = """head -c 1500 | sed 's/.*"legal_moves": ."\\([^"]*\\).*/\\1/'; echo"""
    once = f'#!/bin/sh\nread -r line; printf %s "$line" | {first}'
    with LoneBot(write_files(tmp_path, {"once": once}) / "once") as bot:
        assert autoplay(referee := new(), [bot, random_bot]) == []
    assert len(json.dumps(events_of(referee))) > 1500


def test_a_program_can_go_without(tmp_path):
    saving = '#!/bin/sh\nwhile read -r line; do echo "$line" >request; echo quit; done'
    with LoneBot(write_files(tmp_path, {"bot": saving, "kortbord.toml": "history = false"})) as bot:
        autoplay(new(), [bot, random_bot])
    assert list(json.loads((tmp_path / "request").read_text())) == [
        "view",
        "clock",
        "legal_moves",
        "rng_seed",
    ]
