"""Runtimes as other Linux systems lay them out."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from games.bots.process.sandbox.limits import SandboxFault
from games.services import sandboxes
from tests.sandbox.playing import JAVA, reasons_in_a_match
from tests.support.bots import needs

pytestmark = pytest.mark.slow

BOT = {"Bot.java": JAVA % ""}


@pytest.fixture
def jdk(tmp_path, monkeypatch):
    """A copy of the JDK, first on the PATH. Its settings are a link to a folder of more links."""
    home = tmp_path / "jdk"
    for part in ("bin", "conf", "lib"):
        original = Path(shutil.which("java")).resolve().parents[1] / part
        shutil.copytree(original, home / part, ignore=shutil.ignore_patterns("src.zip"))
    for link, target in [("jdk/conf", "etc"), ("etc/security", "policies")]:
        (tmp_path / link).rename(tmp_path / target)
        (tmp_path / link).symlink_to(tmp_path / target)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    yield home
    shutil.rmtree(home)


@needs("javac")
def test_a_jdk_may_link_whole_folders(start, jdk):
    assert reasons_in_a_match(start(BOT)) == []


@needs("javac")
def test_one_that_starts_but_cannot_compile_is_not_the_bots_fault(start, jdk, db, caplog):
    (jdk / "conf/security/java.security").unlink()
    subprocess.run(["java", "--version"], check=True)
    with pytest.raises(SandboxFault, match="in the sandbox"):
        start(BOT).start()
    sandboxes.run_self_test(bulk_workers=1)
    assert "Bots that need javac will wait" in caplog.text


def test_libraries_are_found_after_an_upgrade_has_replaced_them(sandbox, tmp_path):
    libc = re.search(r"/\S+/libc\.so\.6", Path("/proc/self/maps").read_text())[0]
    script = (
        f"import os; os.remove({shutil.copy(libc, tmp_path)!r})\n"
        "from games.bots.process.sandbox import runtimes; print(*runtimes._system(), sep='\\n')"
    )
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    readable = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert str(tmp_path) in readable.splitlines()
