"""The sandbox's tests again, as root and as an ordinary user, in the layout of `make run`.

That is a checkout with its environment, a `.env` and its data folder in it. Every file that the
tests aim at is in that data folder.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from tests.support.server import ROOT

NOBODY = 65534
SOURCES = ["config", "games", "players", "tournaments", "tests", "docs"]
FILES = ["kortbord.py", "pyproject.toml", "Makefile"]
PATH_FILES = shutil.ignore_patterns("*.pth")


def python_for_anyone():
    """This Python, or if it lies in root's home the system's of the same version."""
    own = Path(sys._base_executable).resolve()
    if all(folder.stat().st_mode & 0o001 for folder in own.parents):
        return own
    return f"/usr/bin/python{sysconfig.get_python_version()}"


@pytest.fixture(scope="module")
def checkout():
    if os.geteuid():
        pytest.skip("Only root can run the tests as another user.")
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        for part in SOURCES:
            shutil.copytree(ROOT / part, folder / part)
        for part in FILES:
            shutil.copy(ROOT / part, folder)
        (folder / ".env").write_text("SECRET_KEY=only for tests")
        subprocess.run(
            [python_for_anyone(), "-m", "venv", "--without-pip", folder / ".venv"], check=True
        )
        (packages,) = folder.glob(".venv/lib/*/site-packages")
        shutil.copytree(
            sysconfig.get_path("purelib"), packages, ignore=PATH_FILES, dirs_exist_ok=True
        )
        # Another Python may need a package more.
        pip = [folder / ".venv/bin/python", "-m", "pip", "install", "--quiet"]
        subprocess.run([*pip, "--requirement", ROOT / "requirements.txt"], check=True)
        (packages / "kortbord.pth").write_text(name)
        command = folder / ".venv/bin/kortbord"
        command.write_text(f"#!{name}/.venv/bin/python\nfrom config.cli import main; main()")
        command.chmod(0o755)
        yield folder


@pytest.mark.xdist_group("checkout")
@pytest.mark.parametrize("user", [0, NOBODY], ids=["root", "ordinary"])
def test_the_sandbox_holds(checkout, user):
    (data := checkout / ".kortbord" / str(user)).mkdir(parents=True)
    os.chown(data, user, user)
    tests = ["tests/sandbox", "tests/live/test_uploads.py", "-k", "not phone"]
    flags = ["-q", "-n2", "--dist=loadgroup", "-pno:cacheprovider", f"--basetemp={data}/tests"]
    run = subprocess.run(
        [checkout / ".venv/bin/python", "-m", "pytest", *flags, *tests],
        cwd=checkout,
        env={"PATH": os.defpath, "HOME": str(data), "TMPDIR": str(data), "CI": "true"},
        user=user,
        group=user,
        extra_groups=[],
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "skipped" not in run.stdout
