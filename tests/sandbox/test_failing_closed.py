"""Where the sandbox does not hold, no uploaded code runs, and no bot is blamed."""

import re
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from games.bots.process.sandbox import runtimes, self_test, supervisor
from games.cli.arena import arena
from games.models import Job
from games.services import sandboxes
from players.models import Account
from tests.support.api import ok, refused
from tests.support.bots import FIRST, NODE_FIRST, needs, write_files
from tests.support.server import ROOT
from tests.support.work import deliver, work

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
MARKING = "open({!r}, 'w')\n" + FIRST


@pytest.fixture
def sabotage(sandbox, monkeypatch):
    """Runs some code in the launcher before it starts, as a kernel that lacks something."""

    def sabotage(code):
        launch = f"runpy.run_module({supervisor.LAUNCHER[-1]!r}, None, '__main__')"
        script = f"import runpy, landlock, pyseccomp\n{code}\n{launch}"
        monkeypatch.setattr(supervisor, "LAUNCHER", (sys.executable, "-c", script))
        monkeypatch.setattr(self_test, "_held_for", set())

    return sabotage


NO_LANDLOCK = "landlock.Ruleset.apply = lambda self: None"
NO_FILTER = (
    "from games.bots.process.sandbox import calls; calls.allow_only_what_is_harmless = lambda: None"
)

OLD_KERNEL = """
import platform; platform.release = lambda: "6.1.21+"
old = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
old.add_rule(pyseccomp.ERRNO(38), "landlock_create_ruleset"); old.load()
"""
# As under WSL, a process that ran earlier has installed the listener, and that is still open.
OTHER_LISTENER = """
import os, sys
from games.bots.process.sandbox import launcher
other = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
other.add_rule(pyseccomp.NOTIFY, "bind"); other.load()
os.set_inheritable(launcher._listener(), True)
os.execv(sys.executable, [sys.executable, "-m", launcher.__name__, *sys.argv[1:]])
"""


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (NO_LANDLOCK, "a bot could read another's file"),
        (NO_FILTER, "does not hold.*(open a socket|32 threads)"),
        ("raise OSError(38, 'No Landlock here')", "did not start: OSError: .Errno 38. No Landlock"),
        (OLD_KERNEL, "did not start: Landlock is missing.*RHEL 9.6"),
        (OTHER_LISTENER, "did not start: .*WSL, mirrored networking"),
        ("landlock.Ruleset.apply = None", "did not start: TypeError"),
    ],
)
def test_the_proof_finds_what_is_missing(sabotage, code, told):
    sabotage(code)
    assert re.search(told, self_test.obstacle())


def test_the_proof_finds_data_that_lies_among_what_a_bot_may_read(sandbox):
    assert self_test.obstacle((ROOT / "Makefile", ROOT / "docs")) is None
    assert self_test.obstacle((ROOT / "games/static",)).endswith(f"could read {ROOT}/games/static.")


def test_or_among_the_offered_packages(sandbox, tmp_path):
    data = write_files(tmp_path / "data", {"secret": ""})
    assert self_test.obstacle((data,), packages=tmp_path).endswith(f"could read {data}.")


def test_another_system_has_no_sandbox(monkeypatch):
    monkeypatch.setattr(supervisor, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(self_test, "_held_for", set())
    assert self_test.obstacle() == "The sandbox needs Linux. On Windows, use WSL."


def test_the_arena_refuses(sabotage, tmp_path):
    write_files(tmp_path, {"bot.py": MARKING.format(str(tmp_path / "ran"))})
    sabotage(NO_LANDLOCK)
    result = CliRunner().invoke(arena, ["lama", str(tmp_path / "bot.py"), "greedy", "--sandbox"])
    assert (result.exit_code, "does not hold" in result.stderr) == (1, True)
    assert not (tmp_path / "ran").exists()


def test_the_refusal_and_the_dashboard_say_why(sabotage, uploads, owner, admin, client, tmp_path):
    owner.new_player("mine", uploads=True)
    ok(owner.upload("mine", MARKING.format(str(tmp_path / "ran"))), 201)
    sabotage(NO_LANDLOCK)
    sandboxes.run_self_test()

    for answer in (owner.upload("mine", FIRST), owner.post("players/", name="b", uploads=True)):
        assert "does not hold" in refused(answer, 409, "no_sandbox")["detail"]
    client.force_login(Account.objects.get(username="admin"))
    assert "does not hold" in client.get("/admin/").text
    deliver(Job.objects.get())
    assert "does not hold" in Job.objects.get().error
    assert ok(owner.get("players/mine/versions/1/"))["status"] == "checking"
    assert not (tmp_path / "ran").exists()


def test_a_sandbox_that_will_not_start_is_a_failed_job(uploads, owner, monkeypatch):
    owner.new_player("mine", uploads=True)
    ok(owner.upload("mine", FIRST), 201)
    work()
    match = owner.new_match("mine", "careful")
    with monkeypatch.context() as patch:
        patch.setattr(supervisor, "LAUNCHER", ("/bin/false",))
        deliver(Job.objects.get())
    assert "did not start" in Job.objects.get().error
    assert owner.match(match)["turn"] == 0
    Job.objects.update(error="")
    work()
    assert owner.record(match)["forced"] == []


@needs("node")
def test_so_is_a_worker_that_lacks_the_language(uploads, owner, monkeypatch):
    owner.new_player("mine", uploads=True)
    ok(owner.upload("mine", NODE_FIRST, "bot.js"), 201)
    work()
    match = owner.new_match("mine", "careful")
    monkeypatch.setattr("shutil.which", lambda program: None)
    deliver(Job.objects.get())
    assert ("needs node" in Job.objects.get().error, owner.match(match)["turn"]) == (True, 0)


@needs("node")
def test_or_whose_node_does_not_start(uploads, owner, monkeypatch):
    owner.new_player("mine", uploads=True)
    ok(owner.upload("mine", NODE_FIRST, "bot.js"), 201)
    monkeypatch.setattr(self_test, "_started", set())
    monkeypatch.setitem(runtimes.ENVIRONMENT, "NODE_OPTIONS", "--no-such-flag")
    deliver(Job.objects.get())
    assert "no-such-flag" in Job.objects.get().error
    assert ok(owner.get("players/mine/versions/1/"))["status"] == "checking"
