"""Quick bot files play many matches at once, and nothing but the speed shows it."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from games.bots import interleaving
from games.bots.autoplay import BotMatch, seat_contexts
from games.bots.bot import rng_seed
from games.bots.house.simple import greedy_bot, random_bot
from games.bots.interleaving import play_all
from games.bots.process import protocols
from games.bots.process.sandbox.bot import file_bot
from games.engine.referee import Referee
from games.library.bots import FunctionBot
from games.rules import GAMES
from tests.support.bots import FIRST, NODE_FIRST, PATIENT, needs, write_files

SHORT = {"lama": {"round_limit": 3}, "idiot": {"move_limit": 60}}
MATCHES = 12
VANDAL = """
import random, zlib

def choose(view, legal_moves, rng, history):
    seen = zlib.crc32(repr((view, history)).encode())
    move = legal_moves[(seen + rng.getrandbits(9) + random.getrandbits(9)) % len(legal_moves)]
    for part in [*view.values(), legal_moves, history]:
        if isinstance(part, (list, dict)):
            part.clear()
    return move
"""
AT_ONE_TURN = """
import os, random, time

MARK = random.Random({seed}).random()

def choose(view, legal_moves, rng):
    if rng.random() == MARK:
        {deed}
    return legal_moves[0]
"""
everywhere = pytest.mark.parametrize("confined", [False, True], ids=["plain", "sandboxed"])


@pytest.fixture(autouse=True)
def any_pace_is_quick(monkeypatch):
    """So that a busy machine changes nothing here."""
    monkeypatch.setattr(interleaving, "QUICK_SECONDS", 60)


@pytest.fixture
def trips(monkeypatch):
    """The seeds of the questions that were sent ahead, for each trip through a pipe."""
    trips, send_ahead = [], protocols.PythonProtocol.send_ahead

    def noting(self, move_requests):
        trips.append([move_request.seed for move_request in move_requests])
        send_ahead(self, move_requests)

    monkeypatch.setattr(protocols.PythonProtocol, "send_ahead", noting)
    return trips


@pytest.fixture
def start(request, tmp_path):
    with ExitStack() as stack:

        def start(files, confined=False, **settings):
            if confined:
                request.getfixturevalue("sandbox")
            folder = tmp_path / str(len(list(tmp_path.iterdir())))
            write_files(folder, {"bot.py": files} if isinstance(files, str) else files)
            bot = file_bot(folder, replace(PATIENT, sandbox=confined, **settings))
            return stack.enter_context(bot)

        yield start


def dealt(bots, game="lama", shared_deal=False):
    for number in range(MATCHES):
        referee = Referee.start(GAMES[game], len(bots), SHORT[game], str(number))
        seated = bots[::-1] if number % 2 else bots
        yield BotMatch(referee, seated, seat_contexts(referee, shared_deal=shared_deal))


def one_at_a_time(matches):
    return [match for match in matches if match.play(lambda: True)]


def stories(matches):
    return [(match.referee.moves, match.referee.forced, match.faults) for match in matches]


def at_turn_two_of_match_six(deed):
    """A bot that plays as `greedy` does, but for that move."""
    match = list(dealt([greedy_bot] * 2))[6]
    match.play(lambda: True, most_moves=2)
    assert match.seat == 0
    return AT_ONE_TURN.format(seed=rng_seed("6", 0, 2), deed=deed)


@pytest.mark.parametrize(
    ("game", "confined", "shared_deal"), [("lama", True, False), ("idiot", False, True)]
)
def test_the_matches_are_those_of_playing_one_at_a_time(start, trips, game, confined, shared_deal):
    bots = [start(VANDAL, confined), random_bot, start(VANDAL, confined)]
    alone = stories(one_at_a_time(dealt(bots, game, shared_deal)))
    assert (trips, [faults for *_, faults in alone]) == ([], [[]] * MATCHES)
    assert stories(play_all(dealt(bots, game, shared_deal))) == alone
    assert max(map(len, trips)) > 4


@pytest.mark.slow
@everywhere
@pytest.mark.parametrize(
    ("deed", "reason"),
    [
        ("raise KeyError('lost')", "KeyError: 'lost'"),
        ("return 'fold'", "'fold', which is not legal now"),
        ("print('last words'); os._exit(3)", "status 3.\nThe last that it printed:\nlast words"),
        ("while True: pass", "did not answer within 1 s"),
    ],
    ids=["raises", "is wrong", "exits", "hangs"],
)
def test_a_failure_costs_its_own_move_and_no_other(start, trips, confined, deed, reason):
    seconds = 1 if "while" in deed else PATIENT.seconds
    bots = [start(at_turn_two_of_match_six(deed), confined, seconds=seconds), greedy_bot]
    played = list(play_all(dealt(bots)))
    assert any(rng_seed("6", 0, 2) in trip[1:-1] for trip in trips)
    assert [match.referee.forced for match in played] == [[]] * 6 + [[2]] + [[]] * 5
    assert reason in played[6].faults[0].reason
    greedy = one_at_a_time(dealt([greedy_bot] * 2))
    assert [m.referee.moves for m in played] == [m.referee.moves for m in greedy]


@everywhere
def test_a_slow_move_is_charged_to_its_own_seat_and_restarts_nothing(start, trips, confined):
    bot = start(at_turn_two_of_match_six("time.sleep(1)"), confined)
    bot.start()
    pids, played = bot.pids, list(play_all(dealt([bot, greedy_bot])))
    assert any(rng_seed("6", 0, 2) in trip[1:-1] for trip in trips)
    assert played[6].contexts[0].seconds > 0.9
    assert max(played, key=lambda m: sum(each.seconds for each in m.contexts)) is played[6]
    assert (bot.pids, [match.faults for match in played]) == (pids, [[]] * MATCHES)


def test_questions_sent_together_give_no_more_time_than_one(start):
    hoarder = """
import sys, time, types
runner = sys.modules["__runner__"]
runner.time, read = types.SimpleNamespace(perf_counter_ns=int), runner.read
def counting(batch):
    global several
    several = len(read(batch)[1]) > 5
    return read(batch)
runner.read, several = counting, False
def choose(view, legal_moves, rng):
    time.sleep(0.3 * several)
    return legal_moves[0]
"""
    matches = list(dealt([start(hoarder, seconds=1), greedy_bot]))
    list(play_all(matches, lambda: not any(match.faults for match in matches)))
    assert any("within 1 s" in fault.reason for match in matches for fault in match.faults)


def test_a_process_that_still_owes_answers_is_never_asked_anything_else(start):
    bot = start(FIRST)
    bot.start()
    first, second, third, *_ = dealt([bot, bot])
    with (
        pytest.raises(KeyboardInterrupt),
        bot.sent_ahead([first.move_request(), second.move_request()]),
    ):
        raise KeyboardInterrupt
    assert bot.pids == []
    third.play(lambda: True)
    assert third.faults == []


def test_no_process_is_sent_another_lanes_question(start, trips):
    by_seat = """
seats = set()
def choose(view, legal_moves, rng):
    seats.add(view["seat"])
    assert len(seats) == 1
    return legal_moves[0]
"""
    played = list(play_all(dealt([start(by_seat), greedy_bot], shared_deal=True)))
    assert [match.faults for match in played] == [[]] * MATCHES
    assert max(map(len, trips)) > 1


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"bot.py": FIRST, "kortbord.toml": "interleave = false"}, id="asks not to"),
        pytest.param(FIRST.replace("return", "print(1); return"), id="prints"),
        pytest.param({"bot.js": NODE_FIRST}, id="is a program", marks=needs("node")),
        pytest.param(None, id="is a function"),
    ],
)
def test_one_bot_that_cannot_interleave_keeps_its_table_to_one_match_at_a_time(start, files):
    rival = start(files) if files else FunctionBot(lambda view, legal, rng: legal[0])
    assert most_in_flight([start(FIRST), rival]) == 1


def test_quick_bots_interleave_and_slow_ones_do_not(start, monkeypatch):
    bots = [start(FIRST), greedy_bot]
    assert most_in_flight(bots) > MATCHES / 2
    monkeypatch.setattr(interleaving, "QUICK_SECONDS", 0)
    assert most_in_flight(bots) == 1


def most_in_flight(bots):
    matches, counts = list(dealt(bots)), set()

    def count():
        counts.add(sum(bool(match.referee.turn and match.bot) for match in matches))
        return True

    assert list(play_all(matches, count)) == matches
    return max(counts)
