"""The manual's commands for a whole competition through the API."""

import csv
import os
import re
import shlex
import subprocess
import zipfile

import pytest

from tests.support.server import KORTBORD, ROOT, Server


@pytest.mark.usefixtures("sandbox")
def test_running_a_class_competition(tmp_path):
    page = (ROOT / "docs/reference/competitions.md").read_text()
    manual = page.partition("## A whole competition through the API")[2]
    serve, *steps = re.findall(r"(?s)```sh\n(.*?)```", manual)
    *command, role = shlex.split(serve)
    assert role == "serve"
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = f"{KORTBORD.parent}{os.pathsep}{os.environ['PATH']}"

    with Server(tmp_path, PATH=path, no_proxy="*") as server:
        server.start(command=["env", *command])
        script = "".join(steps).replace("http://127.0.0.1:8000", server.url)
        run = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            env=server.env,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
        )

    assert run.returncode == 0, run.stderr
    assert f"{server.url}/join/" in run.stdout
    (row,) = csv.DictReader((tmp_path / "results.csv").read_text().splitlines())
    assert (row["real_name"], row["status"], row["matches"]) == ("Ada L.", "ready", "100")
    with zipfile.ZipFile(tmp_path / "sources.zip") as code:
        assert code.read("ada/bot.py") == (ROOT / "examples/bot.py").read_bytes()
