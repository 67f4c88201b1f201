import os
import subprocess
import sys
import textwrap
from contextlib import ExitStack, contextmanager

from games.bots.autoplay import autoplay
from games.bots.house.simple import greedy_bot
from games.engine.referee import Referee
from games.rules import GAMES

PRELUDE = """
import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess, sys, threading, time
libc = ctypes.CDLL(None, use_errno=True)
libc.mmap.restype = ctypes.c_void_p
def checked(result):
    if result in (-1, 2**64 - 1):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""
JAVA = """public class Bot { public static void main(String[] a) throws Exception {
  %s;
  for (var in = new java.util.Scanner(System.in); in.hasNextLine(); in.nextLine())
    System.out.println("quit");
} }"""
"""A bot that runs some code when it starts, and quits at each of its turns."""


def doing(code):
    """A bot that runs this code at each of its turns, and then quits the round."""
    return f"{PRELUDE}\ndef choose(*_):\n{textwrap.indent(code, '    ')}\n    return 'quit'\n"


def reasons_in_a_match(bot):
    """Why its moves were forced, in a short match that the other seats played to its end."""
    referee = Referee.start(GAMES["lama"], 3, {"round_limit": 1}, "a")
    faults = autoplay(referee, [bot, greedy_bot, greedy_bot])
    assert referee.result()["reason"] == "round_limit"
    assert {fault.seat for fault in faults} <= {0}
    return [fault.reason for fault in faults]


def compiled(source, folder):
    (folder / "source.c").write_text(source)
    subprocess.run(["cc", "-static", "-pthread", "-o", "built", "source.c"], cwd=folder, check=True)
    return (folder / "built").read_bytes()


@contextmanager
def sharing_a_busy_core(bots):
    """Start the bots on one core, with six processes that spin on it for 30 seconds at most."""
    core = {min(os.sched_getaffinity(0))}
    spinner = [sys.executable, "-Sc", "import signal\nsignal.alarm(30)\nprint(flush=1)\nwhile 1: 0"]
    for bot in bots:
        bot.start()
        os.sched_setaffinity(*bot.pids, core)
    with ExitStack() as stack:
        for _ in range(6):
            process = stack.enter_context(subprocess.Popen(spinner, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            process.stdout.readline()
            os.sched_setaffinity(process.pid, core)
        yield
