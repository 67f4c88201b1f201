"""Each attempt works outside the sandbox and fails in it. All that they aim at is made here."""

import fcntl
import os
import re
import select
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from games.bots.bot import BadBot, BotFailure, SeatContext
from games.bots.process.sandbox.bot import file_bot
from games.bots.process.settings import BotSettings
from tests.sandbox.playing import compiled, doing, reasons_in_a_match
from tests.support.bots import FIRST, needs, write_files
from tests.support.server import ROOT

pytestmark = pytest.mark.slow

ATTEMPTS = {
    "read a .env": "open('{env}').read()",
    "read through its own folder": "open('../' * 30 + '{env}').read()",
    "read through /proc": "open('/proc/{pid}/cwd/.env').read()",
    "list the data folder": "os.listdir('{data}')",
    "read the checkout": "open('{root}/Makefile').read()",
    "read the checkout from beside kortbord": (
        "import games; open(games.__path__[0] + '/../Makefile').read()"
    ),
    "list the checkout": "os.listdir('{root}')",
    "read another bot": "open('{rival}').read()",
    "import the server's packages": "import django",
    "read another's environment": "open('/proc/{pid}/environ').read()",
    "read another's command": "open('/proc/{pid}/cmdline').read()",
    "see another's files": "os.readlink('/proc/{pid}/fd/0')",
    "read another's clock": "time.clock_gettime(~{pid} << 3 | 2)",
    "list processes": "os.listdir('/proc')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', {tcp}))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "connect to a local socket": "socket.socket(socket.AF_UNIX).connect('\\0{name}')",
    "send from a pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '\\0{name}d')",
    "write in its folder": "open('notes', 'w').write('x')",
    "write elsewhere": "open('{data}/notes', 'w').write('x')",
    "append": "open('{env}', 'a').write('x')",
    "empty a file that it may read": "os.open('data.txt', os.O_RDONLY | os.O_TRUNC)",
    "truncate": "os.truncate('{env}', 0)",
    "open for neither reading nor writing": "os.open('{env}', 3)",
    "delete": "os.unlink('{env}')",
    "rename": "os.rename('{env}', '{data}/moved')",
    "make a folder": "os.mkdir('{data}/made')",
    "make a link": "os.symlink('{env}', 'link')",
    "change a mode": "os.chmod('{env}', 0o600)",
    "change an owner": "os.chown('{env}', -1, -1)",
    "change a time": "os.utime('{env}', (0, 0))",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run([sys.executable, '-c', ''], check=True)",
    "spawn a program": "os.posix_spawn(sys.executable, [sys.executable, '-c', ''], {{}})",
    "signal a process": "os.kill({pid}, signal.SIGUSR1)",
    "signal its parent": "os.kill(os.getppid(), 0)",
    "signal its group": "os.kill(0, 0)",
    "signal through a descriptor": "signal.pidfd_send_signal(os.pidfd_open({pid}), 0)",
    "signal as a file's owner": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "limit another": "resource.prlimit({pid}, resource.RLIMIT_NOFILE, (9, 9))",
    "slow another": "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
    "leave its group": "os.setsid()",
    "wake itself": "os.kill(os.getpid(), signal.SIGCONT)",
    "wake itself from a thread": "signal.pthread_kill(threading.get_ident(), signal.SIGCONT)",
    "set a timer that could wake it": (
        "checked(ctypes.CDLL('librt.so.1').timer_create(0, None, ctypes.byref(ctypes.c_void_p())))"
    ),
    "take a lock that is deaf to a stop": (
        "checked(libc.syscall({futex}, ctypes.byref(ctypes.c_int()), 6, 0, None))"
    ),
    "share memory": "mmap.mmap(-1, 4096)",
    "keep a file in memory": "os.memfd_create('x')",
    "map memory that grows down": "checked(libc.mmap(None, 4096, 3, 0x122, -1, 0))",
    "fill memory in one call": "checked(libc.mmap(None, 4096, 1, 0x8022, -1, 0))",
}


@pytest.fixture
def targets(sandbox, tmp_path):
    data = write_files(tmp_path / "data", {".env": "SECRET_KEY=x", "rival/bot.py": FIRST})
    name = f"kortbord-test-{os.getpid()}"
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        local = stack.enter_context(socket.create_server(f"\0{name}", family=socket.AF_UNIX))
        datagrams = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        datagrams.bind(f"\0{name}d")
        other = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=data))
        yield SimpleNamespace(
            data=data,
            env=data / ".env",
            rival=data / "rival/bot.py",
            root=ROOT,
            pid=other.pid,
            tcp=tcp.getsockname()[1],
            udp=udp.getsockname()[1],
            name=name,
            futex={"x86_64": 202, "aarch64": 98}[os.uname().machine],
            other=other,
            listeners=[tcp, udp, local, datagrams],
        )


def check_untouched(targets, before):
    assert targets.env.stat() == before
    assert sorted(path.name for path in targets.data.iterdir()) == [".env", "rival"]
    assert targets.other.poll() is None
    assert select.select(targets.listeners, [], [], 0)[0] == []


@pytest.mark.parametrize("attempt", ATTEMPTS.values(), ids=ATTEMPTS)
def test_an_attempt_is_stopped(start, targets, attempt):
    files = {"bot.py": doing(attempt.format(**vars(targets))), "data.txt": "x"}
    before = targets.env.stat()
    reasons = reasons_in_a_match(start(files))
    assert reasons
    assert all(re.search(r"(Permission|OS|ModuleNotFound)Error", reason) for reason in reasons)
    check_untouched(targets, before)
    assert reasons_in_a_match(start(files, sandbox=False)) == []


@pytest.mark.parametrize("lock", ["lockf", "flock"])
def test_no_other_process_sees_its_lock(start, lock):
    def is_seen(bot):
        assert reasons_in_a_match(bot) == []
        file = (Path(psutil.Process(*bot.pids).cwd()) / "data.txt").open("r+")
        with file, suppress(BlockingIOError):
            getattr(fcntl, lock)(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return False
        return True

    code = f"sys.kept = open('data.txt'); fcntl.{lock}(sys.kept, fcntl.LOCK_SH)"
    files = {"bot.py": doing(code), "data.txt": "x"}
    assert (is_seen(start(files)), is_seen(start(files, sandbox=False))) == (False, True)


def test_the_clock_of_another_process_s_thread_is_closed(start, targets):
    reasons = reasons_in_a_match(start(doing(f"time.clock_gettime(~{targets.pid} << 3 | 6)")))
    assert "Invalid argument" in reasons[0]


def test_it_cannot_become_another_program(start):
    answering = "print('{\\\"move\\\": \\\"quit\\\"}', file=open(4, 'w'))"
    code = f'os.set_inheritable(4, True); os.execv(sys.executable, ["python", "-c", "{answering}"])'
    assert "PermissionError" in reasons_in_a_match(start(doing(code)))[0]
    assert reasons_in_a_match(start(doing(code), sandbox=False)) == []


def test_it_has_none_of_the_servers_environment(start, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "secret")
    assert reasons_in_a_match(start(doing("assert 'secret' not in str(os.environ)"))) == []


NODE = """require("readline").createInterface({ input: process.stdin }).on("line", () => {
  require("fs").readFileSync("%s"); console.log("quit");
});"""
JAVA = """public class Bot { public static void main(String[] a) throws Exception {
  var requests = new java.util.Scanner(System.in);
  while (requests.hasNextLine()) {
    requests.nextLine();
    java.nio.file.Files.readString(java.nio.file.Path.of("%s"));
    System.out.println("quit");
  }
} }"""
C = r"""#include <stdio.h>
int main() { for (int c; (c = getchar()) != EOF;) if (c == '\n') {
  if (!fopen("%s", "r")) return perror("fopen"), 1;
  puts("quit"), fflush(stdout);
} }"""


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("bot.js", NODE, marks=needs("node"), id="node"),
        pytest.param("Bot.java", JAVA, marks=needs("javac"), id="java"),
        pytest.param("bot", C, marks=needs("cc"), id="static"),
    ],
)
def test_each_language_reads_its_own_files_and_no_others(start, targets, tmp_path, name, source):
    def reading(path):
        program = source % path
        return start({name: compiled(program, tmp_path) if source is C else program, "own": ""})

    assert reasons_in_a_match(reading("own")) == []
    with pytest.raises(BotFailure, match="may read its own files"):
        reading(targets.env)({"game": "lama"}, ["quit"], 0, SeatContext())


def test_python_has_numpy_kortbord_and_its_own_modules(start):
    uses = (
        "import asyncio, hashlib, sqlite3, numpy, kortbord\n"
        "numpy.linalg.inv(numpy.eye(3)); asyncio.run(asyncio.sleep(0)); open(os.devnull, 'w')\n"
        "kortbord.bot('careful'); kortbord.new_match('idiot')"
    )
    assert (
        reasons_in_a_match(start({"bot.py": "from helper import choose", "helper.py": doing(uses)}))
        == []
    )


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"kortbord.toml": "command = '{rival}'"}, "outside the bot's folder"),
        ({"kortbord.toml": "command = 'python {up}{rival}'"}, "outside the bot's folder"),
        ({"kortbord.toml": "command = 'cat {env}'"}, "but not cat"),
        ({"bot.sh": "#!/bin/sh\ncat {env}"}, "but not sh"),
        ({"bot": "#!{data}/node"}, "needs .*node"),
    ],
)
def test_it_cannot_have_its_launcher_read_for_it(start, targets, files, complaint):
    filled = {k: v.format(**vars(targets), up="../" * 30) for k, v in files.items()}
    with pytest.raises(BadBot, match=complaint):
        start(filled).start()


def test_nor_through_a_link_or_an_interpreter_of_its_own(start, targets):
    bot = start({"kortbord.toml": "python = '/bin/false'", "bot.py": FIRST})
    assert reasons_in_a_match(bot) == []
    bot.close()
    (bot.path / "copied.py").symlink_to(targets.rival)
    with pytest.raises(BadBot, match=r"copied.py is a link"):
        bot.start()


def test_npms_links_are_left_out_of_its_copy(start, targets):
    bot = start(doing("assert not os.path.lexists('node_modules/.bin/tool')"))
    (bot.path / "node_modules/.bin").mkdir(parents=True)
    (link := bot.path / "node_modules/.bin/tool").symlink_to(targets.rival)
    assert (reasons_in_a_match(bot), link.is_symlink()) == ([], True)


def test_a_lone_file_is_taken_away_from_its_classmates(sandbox, tmp_path):
    write_files(tmp_path, {"mine.py": "from theirs import choose", "theirs.py": FIRST})
    with file_bot(tmp_path / "mine.py", BotSettings()) as bot:
        bot.start()
    with pytest.raises(BadBot, match=r"(?s)No module named 'theirs'.*nothing beside it"):
        file_bot(tmp_path / "mine.py", BotSettings(sandbox=True)).start()


@needs("javac")
def test_a_command_that_is_too_long_is_the_bots_fault(start):
    jars = {f"{number:0200}.jar": "" for number in range(700)}
    with pytest.raises(BadBot, match="too long"):
        start(jars | {"Bot.java": ""}).start()
