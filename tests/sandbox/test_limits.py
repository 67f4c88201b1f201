"""Memory, threads, files, output and time. Each bot here stops by itself outside the sandbox."""

import subprocess
import sys

import psutil
import pytest

from games.bots.autoplay import autoplay
from games.bots.bot import BotFailure, SeatContext
from games.bots.house.simple import greedy_bot
from games.bots.process.sandbox.limits import SandboxFault
from games.engine.referee import Referee
from games.engine.replay import History
from games.rules import GAMES
from tests.sandbox.playing import compiled, doing, reasons_in_a_match, sharing_a_busy_core
from tests.support.api import eventually
from tests.support.bots import needs

pytestmark = pytest.mark.slow

FILL_AND_SEAL = """
for _ in range(12):
    block = checked(libc.mmap(None, 16 << 20, 3, 0x22, -1, 0))
    ctypes.memset(block, 1, 16 << 20)
    checked(libc.mprotect(ctypes.c_void_p(block), 16 << 20, 1))
"""
GREEDS = {
    "memory at once": ("mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE)", "may use 64 MB of memory"),
    "memory bit by bit": ("sys.kept = [b'x' * 10**6 for _ in range(200)]", "its 64 MB of memory"),
    "memory made read-only": (FILL_AND_SEAL, "its 64 MB of memory"),
    "threads": (
        "threading.stack_size(1 << 18)\n"
        "for _ in range(60): threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
        "may have 32 threads",
    ),
    "open files": ("sys.kept = [open(os.devnull) for _ in range(99)]", "may have 64 open files"),
    "output": ("for _ in range(2000): print('x' * 1000)", "printed more than 1 MB"),
    "raising a limit": (
        "resource.setrlimit(resource.RLIMIT_NOFILE, resource.getrlimit(resource.RLIMIT_NOFILE))",
        "not implemented",
    ),
}


def move(bot):
    return bot({"game": "lama"}, ["quit"], 0, SeatContext())


@pytest.mark.parametrize(("code", "told"), GREEDS.values(), ids=GREEDS)
def test_a_limit_is_held_and_named(start, code, told):
    assert told in reasons_in_a_match(start(doing(code), memory_mb=64))[0]
    assert reasons_in_a_match(start(doing(code), sandbox=False, memory_mb=64)) == []


def test_the_default_leaves_room_for_400_mb_and_25_threads(start):
    code = (
        "sys.kept = b'x' * (400 << 20)\n"
        "for _ in range(25): threading.Thread(target=time.sleep, args=[60], daemon=True).start()"
    )
    assert move(start(doing(code))) == "quit"


HEADLESS = r"""#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void *play(void *unused) {
  while (getchar() != '\n') {}
  for (int n = 0; n < 200; n++) memset(malloc(1 << 20), 1, 1 << 20);
  puts("quit"), fflush(stdout), getchar();
}
int main() { pthread_t thread; pthread_create(&thread, 0, play, 0); pthread_exit(0); }"""


@needs("cc")
def test_memory_is_counted_after_the_first_thread_has_ended(start, tmp_path):
    files = {"bot": compiled(HEADLESS, tmp_path)}
    with pytest.raises(BotFailure, match="its 64 MB of memory"):
        move(start(files, memory_mb=64))
    assert move(start(files)) == "quit"


@needs("node")
def test_node_is_told_of_the_limit_too(start):
    hungry = "process.stdin.on('data', () => { globalThis.kept = Buffer.alloc(2 ** 30); })"
    with pytest.raises(BotFailure, match="512 MB of memory"):
        move(start({"bot.js": hungry}))


def test_processor_time_is_limited_over_all_threads(start):
    one, four = "spin(0.15)", "[t.start() or t.join() for t in threads]"
    four = f"threads = [threading.Thread(target=spin, args=[0.15]) for _ in range(4)]\n{four}"
    assert move(start(doing(one), seconds=0.4)) == "quit"
    with pytest.raises(BotFailure, match=r"did not answer within 0.4 s of processor time"):
        move(start(doing(four), seconds=0.4))


def test_sleep_has_a_longer_limit_of_its_own(start):
    assert move(start(doing("time.sleep(0.3)"), seconds=0.2)) == "quit"
    with pytest.raises(BotFailure, match=r"within 0.2 s"):
        move(start(doing("time.sleep(0.3)"), sandbox=False, seconds=0.2))
    with pytest.raises(BotFailure, match=r"0.6 s of sleeping"):
        move(start(doing("time.sleep(60)"), seconds=0.2))


def test_loading_may_sleep_for_longer(start):
    assert move(start(doing("pass") + "time.sleep(0.5)", seconds=0.1)) == "quit"


def test_a_busy_machine_times_nobody_out(start):
    bots = [start(doing("spin(0.15)"), sandbox=on, seconds=0.25) for on in (True, False)]
    with sharing_a_busy_core(bots):
        assert move(bots[0]) == "quit"
        with pytest.raises(BotFailure, match="did not answer"):
            move(bots[1])


def test_it_does_not_run_between_its_turns(start):
    def used_since_its_move(bot):
        move(bot)
        process = psutil.Process(*bot.pids)
        before = sum(process.cpu_times())
        return lambda: sum(process.cpu_times()) - before

    pondering = doing("threading.Thread(target=spin, args=[5], daemon=True).start()")
    inside, outside = (used_since_its_move(start(pondering, on)) for on in (True, False))
    eventually(lambda: outside() > 0.3)
    assert inside() < 0.05


def test_a_stopped_bot_dies_with_its_worker(sandbox, tmp_path):
    (tmp_path / "bot.py").write_text(doing("signal.signal(signal.SIGHUP, signal.SIG_IGN)"))
    script = (
        "from games.bots.bot import SeatContext; from games.bots.loading import *\n"
        "bot = load_bot('bot.py', BotSettings(sandbox=True)); bot({}, ['quit'], 0, SeatContext())\n"
        "print(*bot.pids, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as worker:
        bot = psutil.Process(int(worker.stdout.readline()))
        eventually(lambda: bot.status() == psutil.STATUS_STOPPED)
        worker.kill()
    eventually(lambda: not bot.is_running() or bot.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize("code", ["time.sleep(60)", "os._exit(1)", "1 / 0"])
def test_a_bot_that_always_fails_forfeits_each_match_after_three_moves(start, code):
    bot = start(doing(code), seconds=0.02)
    for seed in "abc":
        referee = Referee.start(GAMES["lama"], 2, {}, seed)
        autoplay(referee, [bot, greedy_bot])
        assert History.of(referee).replay().result()["places"] == [2, 1]
        assert len(referee.forced) == 3


RARE_BUG = {
    "bot.py": """
def choose(view, legal_moves, rng):
    assert len(view["hand"]) < 7
    return legal_moves[0]
""",
    "bot.js": """
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (request.view.hand.length >= 7) throw new Error("a bug");
  console.log(request.legal_moves[0]);
});
""",
}


@needs("node")
def test_the_same_bug_costs_the_same_in_python_and_javascript(start):
    def costs(name):
        bot = start({name: RARE_BUG[name]})
        referees = [Referee.start(GAMES["lama"], 2, {"round_limit": 1}, str(n)) for n in range(12)]
        for referee in referees:
            autoplay(referee, [bot, greedy_bot])
        return [(referee.forced, referee.forfeits) for referee in referees]

    in_python = costs("bot.py")
    assert costs("bot.js") == in_python
    assert sum(len(forced) for forced, _ in in_python) > 6
    assert {bool(forfeits) for _, forfeits in in_python} == {True, False}


@needs("node")
def test_a_program_that_exits_after_a_move_fails_in_that_match_only(start):
    bot = start(
        {"bot.js": "process.stdin.on('data', () => { console.log('quit'); process.exit() })"}
    )
    turn, second = ({"game": "lama"}, ["quit"], 0), SeatContext(id="second")
    assert bot(*turn, SeatContext(id="first")) == bot(*turn, second) == "quit"
    with pytest.raises(BotFailure, match="must go on reading requests"):
        bot(*turn, second)


def test_a_missing_runtime_is_never_the_bots_fault(start, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SandboxFault, match="needs node, which is not installed"):
        move(start({"bot.js": ""}))
