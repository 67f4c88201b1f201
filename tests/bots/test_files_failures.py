"""Bot files that misbehave: each costs its own move, says why, and leaves no process behind."""

import os
import select
import signal
import subprocess
import sys

import pytest

from games.bots.autoplay import autoplay, seat_contexts
from games.bots.bot import BadBot, BotFailure, BotForfeit, SeatContext
from games.bots.process import protocols
from games.bots.process.files import LONGEST_REASON
from games.engine.referee import Referee
from games.rules import GAMES
from tests.support.bots import DRAWS, TIMEOUT, LoneBot

LEGAL = ["play 3", "draw", "quit"]
VIEW = {"game": "lama"}
GOOD, BAD = 0, 1
"""The `rng_seed` tells the bots below how to behave."""


@pytest.fixture
def make_bot(tmp_path):
    bots = []

    def make_bot(source, name="bot.py"):
        (path := tmp_path / name).write_text(source)
        path.chmod(0o755)
        bots.append(LoneBot(path))
        return bots[-1]

    yield make_bot
    for bot in bots:
        bot.close()


@pytest.fixture
def python_bot(make_bot):
    return lambda mischief: make_bot(
        "import os, random, subprocess, sys, time\n"
        "def choose(view, legal_moves, rng):\n"
        f"    if rng.random() == random.Random({BAD}).random():\n"
        f"        {mischief}\n"
        "    return 'draw'\n"
    )


@pytest.fixture
def shell_bot(make_bot):
    return lambda mischief: make_bot(
        f"#!/bin/sh\nwhile read r; do case $r in *{BAD}}}) {mischief};; *) echo draw; esac; done\n",
        "bot",
    )


@pytest.fixture
def read_pipe(tmp_path):
    """A named pipe for processes to hold. It reads as ended once all of them are dead."""
    os.mkfifo(tmp_path / "witness")
    fd = os.open(tmp_path / "witness", os.O_RDONLY | os.O_NONBLOCK)

    def read():
        assert select.select([fd], [], [], TIMEOUT)[0], "A process still holds the pipe."
        return os.read(fd, 100)

    yield read
    os.close(fd)


def failure_of(bot, seconds=TIMEOUT, view=VIEW):
    """The reason for one bad move between two good ones."""
    assert bot(VIEW, LEGAL, GOOD) == "draw"
    bot.allow(seconds=seconds)
    with pytest.raises(BotFailure) as failure:
        bot(view, LEGAL, BAD)
    bot.allow(seconds=TIMEOUT)
    assert bot(VIEW, LEGAL, GOOD) == "draw"
    reason = str(failure.value)
    assert len(reason) <= LONGEST_REASON
    assert reason.replace("\n", "").isprintable()
    return reason


@pytest.mark.parametrize(
    ("mischief", "expected"),
    [
        ("view['hnad']", ['bot.py", line 4, in choose', "KeyError: 'hnad'"]),
        ("sys.exit()", ["SystemExit"]),
        ("print('last words'); os._exit(3)", ["exited with status 3", "last words"]),
        ("os._exit(0)", ["exited with status 0"]),
        ("os.kill(os.getpid(), 9)", ["killed by signal 9"]),
        ("return None", ["returned None"]),
        ("return 'play 4'", ["'play 4'", "Legal moves: play 3, draw, quit."]),
        ("return 'x' * 10**7", ["not legal"]),
        ("raise OSError('\\0\\ud800\\x1b[2J' * 10**5)", ["Traceback", r"\x00\ud800\x1b[2J"]),
        ("os.write(4, b'junk\\n')", ["wrote into the pipe"]),
    ],
)
def test_a_python_bot_that_fails(python_bot, mischief, expected):
    reason = failure_of(python_bot(mischief))
    assert [text for text in expected if text not in reason] == []
    assert "runner.py" not in reason


@pytest.mark.parametrize(
    ("mischief", "expected"),
    [
        ("printf 'oh\\0no\\377' >&2; exit 2", "status 2.\nThe last that it printed:\noh\\x00no"),
        ("echo banana; exit", "banana"),
        ("sleep 60 & exit 4", "status 4"),
        ("echo play 4; echo quit", "'play 4', which is not legal"),
    ],
)
def test_an_executable_that_fails(shell_bot, mischief, expected):
    assert expected in failure_of(shell_bot(mischief))


@pytest.mark.parametrize(
    "mischief", ["time.sleep(1); return 'quit'", "while True: print('quit' * 99)"]
)
def test_a_python_bot_that_takes_too_long(python_bot, mischief):
    assert "did not answer within 0.1 s" in failure_of(python_bot(mischief), seconds=0.1)


@pytest.mark.parametrize(
    "mischief", ["sleep 1; echo quit", "yes", "yes >&2", "cat /dev/zero", "exec >&-; sleep 60"]
)
def test_an_executable_that_takes_too_long(shell_bot, mischief):
    assert "did not answer within 0.1 s" in failure_of(shell_bot(mischief), seconds=0.1)


def test_a_bot_that_stops_reading_cannot_block_the_caller(make_bot):
    bot = make_bot("#!/bin/sh\nread r; echo draw; sleep 60\n", "bot")
    overflowing = VIEW | {"padding": "x" * 1_000_000}
    assert "did not answer" in failure_of(bot, seconds=0.1, view=overflowing)


def test_a_request_larger_than_the_pipe_arrives_whole(python_bot):
    assert python_bot("pass")(VIEW | {"padding": "x" * 1_000_000}, LEGAL, GOOD) == "draw"


def test_a_second_answer_is_not_taken_for_the_next_move(make_bot):
    bot = make_bot("#!/bin/sh\nwhile read r; do printf 'draw\\nquit\\n'; done\n", "bot")
    assert "'quit' without being asked" in failure_of(bot)


def test_the_answer_to_an_interrupted_request_is_not_taken_for_the_next(python_bot):
    bot = python_bot(f"os.kill({os.getpid()}, {signal.SIGUSR1:d}); time.sleep(1); return 'quit'")
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            bot(VIEW, LEGAL, BAD)
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert bot(VIEW, LEGAL, GOOD) == "draw"


def test_an_exception_does_not_cost_a_python_bot_its_memory(make_bot):
    bot = make_bot("moves = iter([None, 'quit'])\nchoose = lambda *_: next(moves).lower()\n")
    with pytest.raises(BotFailure, match="AttributeError"):
        bot(VIEW, LEGAL, GOOD)
    assert bot(VIEW, LEGAL, GOOD) == "quit"


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("bot.py", "def choose(:\n", "SyntaxError"),
        ("bot.py", "import no_such_package\n", "No module named 'no_such_package'"),
        ("bot.py", "chose = 1\n", "defines no function choose"),
        ("bot.py", "import os; os._exit(5)\n", "exited with status 5"),
        ("bot", "#!/usr/bin/env nosuchlanguage\n", "needs nosuchlanguage"),
        ("bot", "#!/no/such/shell\n", "needs /no/such/shell"),
        ("bot", "just words\n", "Add a #! line"),
        ("bot", "\0\0\0\0", "built for another system"),
        ("bot", "#!/bin/sh\nexec ./not-built\n", "status 127"),
        ("bot", "#!/bin/sh\necho starting\n", "status 0"),
    ],
)
def test_a_bot_that_cannot_load(make_bot, name, source, expected):
    bot = make_bot(source, name)
    with pytest.raises(BadBot, match=expected):
        bot.start()
    with pytest.raises(BotFailure, match=expected):
        bot(VIEW, LEGAL, GOOD)


SLOW_STARTERS = {
    "bot.py": "import time\nopen('starts', 'a').write('.')\ntime.sleep({})\n" + DRAWS,
    "bot": "#!/bin/sh\nprintf . >>starts; sleep {}; while read r; do echo draw; done\n",
}


@pytest.mark.parametrize("name", SLOW_STARTERS)
def test_loading_is_not_held_to_the_limit_for_a_move(make_bot, name, monkeypatch):
    monkeypatch.setattr(protocols, "FIRST_MOVE_SECONDS", 0)
    bot, waits = make_bot(SLOW_STARTERS[name].format(1.5), name), []
    bot.allow(seconds=1)
    assert bot(VIEW, LEGAL, GOOD, SeatContext(on_wait=lambda: waits.append(1))) == "draw"
    assert len(waits) > 1  # which is when a worker renews its lease


@pytest.mark.parametrize("name", SLOW_STARTERS)
def test_a_bot_that_hangs_while_loading_forfeits_that_match_only(make_bot, name, tmp_path):
    bot = make_bot(SLOW_STARTERS[name].format(60), name)
    bot.allow(load_seconds=0.5)
    (tmp_path / "starts").touch()
    context = SeatContext()
    for reason in ("did not load within 0.5 s", r"\AThe bot is not started again in this match"):
        with pytest.raises(BotForfeit, match=reason):
            bot(VIEW, LEGAL, GOOD, context)
    assert len((tmp_path / "starts").read_text()) <= 1
    bot.path.write_text(SLOW_STARTERS[name].format(0))
    bot.allow(load_seconds=TIMEOUT)
    assert bot(VIEW, LEGAL, GOOD, SeatContext()) == "draw"


def test_a_seat_forfeits_once_its_restarts_have_taken_the_limit_for_loading(python_bot):
    bot, context = python_bot("os._exit(1)"), SeatContext()
    bot.path.write_text(bot.path.read_text() + "time.sleep(0.2)\n")
    with pytest.raises(BotFailure) as failure:
        bot(VIEW, LEGAL, BAD, context)
    assert (failure.type, context.used.restarts >= 0.2) == (BotFailure, True)
    context.used.restarts = bot.settings.load_seconds - 0.1
    assert bot(VIEW, LEGAL, GOOD, context) == "draw"
    with pytest.raises(BotForfeit, match=r"status 1(?s:.*)not started again"):
        bot(VIEW, LEGAL, BAD, context)


@pytest.mark.parametrize("afterwards", ["sleep 0.2; exit 1", "true"])
def test_what_a_program_does_after_an_answer_costs_no_other_match(make_bot, afterwards):
    script = f"#!/bin/sh\nwhile read r; do printf 'draw\\nquit\\n'; {afterwards}; done\n"
    bot = make_bot(script, "bot")
    assert [bot(VIEW, LEGAL, GOOD, SeatContext(id=match)) for match in "ab"] == ["draw", "draw"]


def test_a_fault_of_the_caller_is_not_blamed_on_the_bot(python_bot):
    referee = Referee.start(GAMES["lama"], 2, {}, "a")
    contexts = seat_contexts(referee, on_wait=lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        autoplay(referee, [python_bot("pass")] * 2, contexts=contexts)
    assert referee.moves == []


def test_a_file_that_has_gone(make_bot):
    bot = make_bot("")
    bot.path.unlink()
    with pytest.raises(BotFailure, match="cannot be read"):
        bot(VIEW, LEGAL, GOOD)


BREEDER = "#!/bin/sh\nexec 3>witness; trap '' TERM; sleep 60 & echo up >&3; echo draw; wait\n"


def test_closing_leaves_no_process(make_bot, read_pipe):
    with make_bot("#!/bin/sh\nread r\n" + BREEDER, "bot") as bot:
        bot(VIEW, LEGAL, GOOD)
        assert read_pipe() == b"up\n"
    assert read_pipe() == b""


def test_a_caller_that_is_killed_leaves_no_process(make_bot, read_pipe, tmp_path):
    script = (
        "import kortbord, sys\n"
        "bot = kortbord.bot(sys.argv[1]); print(flush=True); sys.stdin.read()\n"
    )
    command = [sys.executable, "-c", script, make_bot(BREEDER, "bot").path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as caller:
        caller.stdout.readline()
        said = b""
        # It is started once to see that it can be, and then to play. The pipe must not end between.
        with (tmp_path / "witness").open("wb"):
            while said != b"up\nup\n":
                said += read_pipe()
        caller.kill()
    assert read_pipe() == b""
