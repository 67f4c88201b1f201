"""The time bank of a match, and the clock that a bot is told."""

import json
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from random import Random

import pytest
from click.testing import CliRunner

import kortbord
from games.bots.bot import EMPTY_BANK_SECONDS, BotFailure, MoveRequest, SeatContext, TimeUsed
from games.bots.process import protocols
from games.bots.process.sandbox.bot import file_bot
from games.cli.arena import arena
from tests.sandbox.playing import doing, sharing_a_busy_core
from tests.support.bots import NODE_FIRST, PATIENT, TURN, needs, write_files

SHOWS_CLOCK = "def choose(view, legal_moves, rng, clock):\n    raise ValueError(clock)\n"
SHORT = {"round_limit": 1}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems count wall time")


@pytest.fixture(params=[False, True], ids=["plain", "sandboxed"])
def start(request, tmp_path):
    if request.param:
        request.getfixturevalue("sandbox")
    with ExitStack() as stack:

        def start(source, name="bot.py", **limits):
            folder = write_files(tmp_path / "bot", {name: source})
            settings = replace(PATIENT, sandbox=request.param, **limits)
            return stack.enter_context(file_bot(folder, settings))

        yield start


def clock_shown(bot, **context):
    with pytest.raises(BotFailure) as failure:
        bot(*TURN, SeatContext(**context))
    return str(failure.value).rpartition("ValueError: ")[2]


def test_a_python_bot_is_told_its_clock(start):
    bot = start(SHOWS_CLOCK, seconds=20)
    assert clock_shown(bot) == "{'move': 20, 'match': None}"
    assert clock_shown(bot, match_seconds=50) == "{'move': 20, 'match': 50}"
    assert clock_shown(bot, match_seconds=5, used=TimeUsed(3)) == "{'move': 2.02, 'match': 2}"


def test_an_empty_bank_leaves_the_allowance():
    context = SeatContext(match_seconds=5, used=TimeUsed(6))
    assert context.clock(1) == {"move": EMPTY_BANK_SECONDS, "match": 0}


def test_a_program_is_told_its_clock_and_its_request_ends_as_ever(tmp_path):
    saving = '#!/bin/sh\nwhile read -r line; do echo "$line" >request; echo quit; done'
    with file_bot(write_files(tmp_path, {"bot": saving}), PATIENT) as bot:
        bot(*TURN, SeatContext(match_seconds=50))
    request = json.loads((tmp_path / "request").read_text())
    assert request["clock"] == {"move": PATIENT.seconds, "match": 50}
    assert list(request) == ["view", "match", "events", "clock", "legal_moves", "rng_seed"]


@on_linux
@pytest.mark.parametrize("code", ["spin(0.3)", "time.sleep(0.3)", "spin(0.15); time.sleep(0.15)"])
def test_processor_time_and_sleep_are_charged_and_loading_is_not(start, code):
    bot, context = start(doing(code) + "time.sleep(0.3)"), SeatContext(match_seconds=50)
    bot(*TURN, context)
    assert 0.2 < context.used.bank < 0.45


@on_linux
def test_waiting_for_a_processor_or_for_the_caller_is_not_charged(start):
    bot = start(doing("spin(0.1)"))
    context = SeatContext(match_seconds=0.25, on_wait=lambda: time.sleep(0.01))
    with sharing_a_busy_core([bot]):
        assert bot(*TURN, context) == "quit"
    assert 0.08 < context.used.bank < 0.2


@on_linux
@pytest.mark.parametrize("code", ["spin(60)", "time.sleep(60)"])
def test_a_hang_empties_the_bank_and_quick_moves_go_on(start, code):
    bot = start(doing(f"if 'draw' in _[1]: {code}"))
    context = SeatContext(match_seconds=0.1)
    for limit in (0.12, 0.02):
        with pytest.raises(BotFailure, match=f"within {limit} s, as its time bank"):
            bot(*TURN, context)
        assert context.clock(1)["match"] == 0
        assert bot({"game": "lama"}, ["quit"], 0, context) == "quit"


@on_linux
def test_an_overdraft_covers_a_rare_slow_move_but_not_a_slow_bot(start):
    bot = start(doing("if 'draw' in _[1]: spin(0.04)"))
    context = SeatContext(match_seconds=1, used=TimeUsed(1))
    for _ in range(4):
        assert bot(*TURN, context) == "quit"
        for _ in range(5):
            bot({"game": "lama"}, ["quit"], 0, context)
        assert context.used.bank == 1
    with pytest.raises(BotFailure, match=r"within 0.02 s"):
        [bot(*TURN, context) for _ in range(9)]


def test_the_limit_for_a_move_holds_with_a_full_bank(start):
    with pytest.raises(BotFailure, match=r"within 0.1 s\.$"):
        start(doing("time.sleep(60)"), seconds=0.1)(*TURN, SeatContext(match_seconds=50))


@on_linux
@needs("node")
def test_a_programs_start_is_free_even_with_an_empty_bank(start):
    source = f"setTimeout(() => {{ {NODE_FIRST} }}, 300)"
    context = SeatContext(match_seconds=1, used=TimeUsed(1))
    assert start(source, "bot.js")(*TURN, context) == "play 3"
    assert context.used.bank == 1


@on_linux
def test_a_hang_takes_no_more_from_the_bank_of_a_program_that_has_just_started(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(protocols, "FIRST_MOVE_SECONDS", 0.2)
    folder = write_files(tmp_path, {"bot": "#!/bin/sh\nread r; read r\n"})
    context = SeatContext(match_seconds=5)
    with file_bot(folder, replace(PATIENT, seconds=0.1)) as bot:
        for _ in range(2):
            with pytest.raises(BotFailure, match=r"within 0.3 s"):
                bot(*TURN, context)
    assert context.used.bank == pytest.approx(0.2)


def banks_after_one_trip(bot, *legal_moves):
    """What each of some matches was charged for a move, when their requests were sent together."""
    bot.start()
    requests = [
        MoveRequest({"game": "lama"}, legal, 0, SeatContext(match_seconds=50))
        for legal in legal_moves
    ]
    with bot.sent_ahead(requests):
        assert [bot(*request) for request in requests] == ["quit"] * len(requests)
    return [request.context.used.bank for request in requests]


@on_linux
def test_a_slow_move_among_interleaved_ones_is_charged_to_its_own_match(start):
    bot = start(doing("if 'draw' in _[1]: spin(0.5)"))
    before, slow, after = banks_after_one_trip(bot, ["quit"], ["draw", "quit"], ["quit"])
    assert max(before, after) < 0.25 < 0.45 < slow < 0.6


@on_linux
def test_a_bot_cannot_think_about_one_match_in_anothers_time(start):
    runs_on = "sys.modules['__runner__'].time = type('', (), {'perf_counter_ns': int})"
    bot = start(doing("if 'draw' in _[1]: spin(0.2)") + runs_on)
    assert min(banks_after_one_trip(bot, ["draw", "quit"], ["quit"], ["quit"])) > 0.15


@on_linux
def test_a_hang_among_interleaved_moves_empties_only_its_own_bank(start):
    bot = start(doing("if 'draw' in _[1]: time.sleep(60)"))
    bot.start()
    before, hangs, after = requests = [
        MoveRequest({"game": "lama"}, legal, 0, SeatContext(match_seconds=1))
        for legal in (["quit"], ["draw", "quit"], ["quit"])
    ]
    with bot.sent_ahead(requests):
        assert bot(*before) == "quit"
        with pytest.raises(BotFailure, match="time bank"):
            bot(*hangs)
        assert bot(*after) == "quit"
    assert [round(request.context.clock(1)["match"]) for request in requests] == [1, 0, 1]


def test_house_bots_are_exempt():
    def records(**bank):
        return kortbord.arena("lama", ["search", "careful"], 2, "a", SHORT, **bank).records

    assert records(match_seconds=1e-6) == records()


def test_a_function_is_told_a_new_bank_for_each_match():
    banks = []

    def choose(view, legal_moves, rng, history, clock):
        if len(history) < 2:
            banks.append([])
        banks[-1].append(clock["match"])
        time.sleep(0.01)
        return legal_moves[0]

    kortbord.arena("lama", [choose, "greedy"], 2, "a", SHORT, match_seconds=50)
    assert [bank[0] for bank in banks] == [50, 50]
    assert all(bank[-1] < 49.99 for bank in banks)


def test_a_caller_can_pass_its_clock_on(tmp_path):
    choose = kortbord.bot(write_files(tmp_path, {"bot.py": SHOWS_CLOCK}))
    with pytest.raises(BotFailure, match=r"'move': 7, 'match': 9"):
        choose({"game": "lama", "seat": 0}, ["quit"], Random(), clock={"move": 7, "match": 9})
    choose.close()


def test_the_arena_takes_a_bank(tmp_path):
    bot = str(write_files(tmp_path, {"bot.py": SHOWS_CLOCK}))
    command = ["lama", bot, "greedy", "--matches=2", "--jobs=1", "--match-seconds"]
    assert "'match': 3.0}" in CliRunner().invoke(arena, [*command, "3"]).output
    for bad in ("0", "nan", "inf"):
        result = CliRunner().invoke(arena, [*command, bad], catch_exceptions=False)
        assert "Error" in result.output
