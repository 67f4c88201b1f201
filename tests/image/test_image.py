import re
import subprocess

import pytest

from tests.support.api import eventually, ok
from tests.support.bots import FIRST, NODE_FIRST
from tests.support.server import ROOT


@pytest.fixture
def upload(demo):
    """Uploads a file as the demo's admin, and returns the version after its check."""
    admin = demo.api.using(eventually(lambda: re.search(r"Account key +(\S+)", demo.output))[1])

    def upload(file, code):
        player = file.replace(".", "-").lower()
        ok(admin.post("players/", name=player, uploads=True), 201)
        ok(admin.upload(player, code, file, game="lama"), 201)
        path = f"players/{player}/versions/1/"
        eventually(lambda: ok(admin.get(path))["status"] in ("ready", "failed"), seconds=300)
        return ok(admin.get(path))

    return upload


def test_it_does_not_run_as_root(in_the_image):
    assert subprocess.check_output([*in_the_image, "id", "--user"]) == b"10001\n"


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("bot.py", "import toolz\n" + FIRST),
        ("bot.js", NODE_FIRST),
        ("Bot.java", (ROOT / "examples/Bot.java").read_text()),
    ],
    ids=["Python with an extra package", "JavaScript", "Java"],
)
def test_an_upload_plays(upload, file, code):
    version = upload(file, code)
    assert version["status"] == "ready", version


def test_an_upload_cannot_read_the_servers_data(upload):
    version = upload("reader.py", "open('/home/kortbord/.local/share/kortbord/secret-key')")
    assert version["status"] == "failed"
    assert "PermissionError" in version["report"]


def test_the_demo_plays_its_tournaments_and_opens_its_competition(demo):
    eventually(lambda: demo.output.count("/tournaments/") == 2, seconds=600)
    page = demo.http.get(re.search(r"Competition +(\S+)", demo.output)[1]).text
    assert "Sign up and join" in page
    assert demo.api.get(re.search(r'href="(/static/[^"]+)', page)[1]).is_success
