"""Erased data leaves no trace on a real server: in a dump of its database, or in its files."""

import pytest

from tests.competitions.classes import QUITS, Class
from tests.releases.capture import dump
from tests.support.api import eventually, ok
from tests.support.server import POSTGRES_URL, Server

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("sandbox")]
PADDING = "# " + "x" * 200_000


def traces(server, *texts):
    stored = "\n".join(dump(server)).lower().encode()
    for file in (server.folder / "home").rglob("*"):
        if (
            file.is_file() and file.parent.name != "queue"
        ):  # Its files come and go, and name no one.
            stored += file.read_bytes().lower()
    # A dump writes binary values in hexadecimal.
    return [
        text for text in texts if text.encode() in stored or text.encode().hex().encode() in stored
    ]


def secrets_of(name):
    return [name, f"real-{name[::-1]}", f"id-{name[::-1]}", f"code_{name[::-1]}"]


def test_no_name_id_or_code_is_left(tmp_path):
    with Server(tmp_path, KORTBORD_UPLOADS="true") as server:
        course = Class(server.start().account("teacher", "--organiser"), name="secret-course")
        students = {}
        for name in ("zelda", "scott", "ernest"):
            _, real_name, student_id, code = secrets_of(name)
            fields = {"real_name": real_name, "student_id": student_id}
            students[name] = course.join(server.account(name), name, None, **fields)
            ok(students[name].upload(name, f"{QUITS}{code} = 1\n{PADDING}"), 201)
        course.close()
        eventually(lambda: course.now()["status"] == "finished")
        everything = [text for name in students for text in secrets_of(name)]
        assert traces(server, *everything) == everything

        assert students["zelda"].delete("accounts/zelda/").status_code == 204
        eventually(lambda: not traces(server, *secrets_of("zelda")))

        server.stop()
        asked = server.run("account", "erase", "scott", input="n\n")
        assert ("Backups" in asked.stdout, asked.returncode) == (True, 1)
        assert "erased-" in server.run("account", "erase", "scott", input="y\n", check=True).stdout
        assert traces(server, *everything) == secrets_of("ernest")

        server.start()
        export = course.organiser.get(f"tournaments/{course.now()['final']}/export.jsonl").text
        assert server.run("verify", "-", input=export).returncode == 0
        file = server.folder / "home/kortbord.sqlite3"
        size = None if POSTGRES_URL else file.stat().st_size
        assert course.organiser.delete(course.path()).status_code == 204
        eventually(lambda: not traces(server, "secret-course", *secrets_of("ernest")[1:]))
        eventually(lambda: size is None or file.stat().st_size < size - len(PADDING))
