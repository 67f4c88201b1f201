"""The tutorials, followed as they are written."""

import re
import subprocess

import pytest

from tests.support.server import KORTBORD, ROOT, Server


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server.start()


def test_the_guides_commands_work_as_written(server):
    guide = (ROOT / "docs/tutorials/play-through-the-api.md").read_text()
    blocks = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)
    assert blocks[0].strip().startswith("make run")  # which the shared server stands in for
    script = "\n".join(blocks[1:]).replace("http://127.0.0.1:8000", server.url)
    script = script.replace(".venv/bin", str(KORTBORD.parent)).replace(
        "KORTBORD_HOME=.kortbord", ""
    )
    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env=server.env | {"no_proxy": "127.0.0.1"},
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    assert '"code"' not in run.stdout
    (match,) = server.api.matches(player="my-bot")
    assert server.api.record(match)["result"]["reason"] == "completed"
