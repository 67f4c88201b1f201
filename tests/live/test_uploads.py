"""Handing in a bot to a real server: by command, by form, and in bodies that are too large."""

import os
import select
import socket
import uuid
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually, ok, refused
from tests.support.bots import FIRST, write_files
from tests.support.browser import PHONE, fits, sign_in

pytest_plugins = ["tests.support.browser"]
pytestmark = pytest.mark.usefixtures("sandbox")
MEGABYTE = 1 << 20


@pytest.fixture
def name():
    return f"up-{uuid.uuid4().hex[:12]}"


def test_submit_makes_the_player_and_tells_how_the_check_went(server, name, tmp_path):
    def submit(bot):
        flags = ["--player", name, "--url", server.url, "--key", server.organiser.key]
        return server.run("submit", bot, *flags, "--note", "å", "--game", "lama")

    large = {"bot.py": FIRST, "weights": os.urandom(3 * MEGABYTE), ".env": "KORTBORD_KEY=kb_1"}
    good = submit(write_files(tmp_path / "mine", large))
    assert good.stdout.endswith(f"Version 1 is ready. {name} plays version 1.\n"), good.stderr
    assert b".env" not in server.organiser.get(f"players/{name}/versions/1/source/").content

    home = server.folder / "home"
    spy = submit(
        write_files(tmp_path, {"spy.py": f"import os; os.listdir({str(home)!r})"}) / "spy.py"
    )
    assert (spy.returncode, "PermissionError" in spy.stdout) == (1, True)
    assert spy.stderr.endswith(f"Version 2 failed. {name} plays version 1.\n")

    match = server.organiser.new_match(name, "careful", options={"round_limit": 2})
    eventually(lambda: server.api.match(match)["status"] == "finished")
    assert (server.api.record(match)["versions"], server.api.record(match)["forced"]) == (
        [1, None],
        [],
    )


def begin_upload(server, path, key, length, sent=2 * MEGABYTE):
    """A connection on which just the start of a body has been sent."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
    authorization = f"Authorization: Bearer {key}\r\n" if key else ""
    connection.sendall(f"{head}{authorization}\r\n".encode() + bytes(sent))
    return connection


def status_of(connection):
    return int(connection.recv(12).split()[1])


def test_a_large_body_is_refused_before_it_has_arrived(server, new_player, name):
    server.organiser.new_player(name, uploads=True)
    upload, own = f"/api/v1/players/{name}/versions/", server.organiser.key
    for path, key, megabytes, status in [
        (upload, None, 10, 401),
        ("/hand-in/", None, 10, 401),
        (upload, "kb_wrong", 10, 401),
        (upload, new_player().key, 10, 403),
        (upload, own, 22, 413),
        ("/api/v1/matches/", own, 10, 413),
    ]:
        with begin_upload(server, path, key, megabytes * MEGABYTE) as connection:
            assert status_of(connection) == status, (path, key)


def test_an_account_holds_only_two_at_once_and_none_without_end(server, name):
    server.organiser.new_player(name, uploads=True)
    upload, key = f"/api/v1/players/{name}/versions/", server.organiser.key
    with ExitStack() as stack:
        open_ = [
            stack.enter_context(begin_upload(server, upload, key, 9 * MEGABYTE)) for _ in "abc"
        ]
        (answered,) = select.select(open_, [], [], 60)[0]
        assert status_of(answered) == 429
    endless = (bytes(MEGABYTE) for _ in range(30))
    headers = {"Authorization": f"Bearer {key}"}
    eventually(lambda: server.organiser.upload(name, "#" * 2 * MEGABYTE).status_code == 201)
    refused(
        server.http.post(server.url + upload, content=endless, headers=headers),
        413,
        "body_too_large",
    )


def lines_of(text):
    return text.evaluate("text => new Set([...text.getClientRects()].map(box => box.top)).size")


def test_a_student_pastes_a_first_bot_on_a_phone(server, visit, name, tmp_path):
    server.account(name, "--password", "long enough")
    page = visit("/hand-in/", viewport=PHONE)
    sign_in(page, name, "long enough")
    page.get_by_label("Player").fill(name)
    page.get_by_label("Paste Python").fill("  def choose(view, legal, rng):\n      return legal[9]")
    page.reload()
    page.get_by_label("Player").fill(name)
    page.get_by_role("button", name="Hand it in").dblclick()
    expect(page.locator(".report")).to_contain_text("IndexError")
    assert fits(page)
    assert page.locator(".report").evaluate("report => report.scrollWidth > report.clientWidth")
    assert lines_of(page.locator(".report span", has_text="return legal").first) == 1
    assert lines_of(page.locator(".report span", has_text="IndexError").first) > 1

    page.go_back()
    mended = page.get_by_label("Paste Python").input_value().replace("9", "0")
    page.get_by_label("Player").fill(name)
    page.get_by_label("Paste Python").fill(mended)
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Hand it in").click()
    sign_in(page, name, "long enough")
    expect(page.get_by_label("Paste Python")).to_have_value(mended)
    page.get_by_role("button", name="Hand it in").click()
    expect(page.get_by_role("listitem").filter(has_text="Active")).to_contain_text("Version 2")

    large = {"bot.py": FIRST, "weights": os.urandom(2 * MEGABYTE)}
    page.get_by_role("link", name="Hand in another").click()
    page.get_by_text("How to lay out a zip").click()
    assert fits(page)
    too_large = write_files(tmp_path, {"b.zip": bytes(30 * MEGABYTE)}) / "b.zip"
    page.get_by_label("Or choose").set_input_files(too_large)
    page.get_by_role("button", name="Hand it in").click()
    expect(page.get_by_role("status")).to_contain_text("An upload may have 20 MB at most")
    page.get_by_label("Or choose").set_input_files(
        write_files(tmp_path, {"a.zip": large}) / "a.zip"
    )
    page.get_by_role("button", name="Hand it in").click()
    page.get_by_role("button", name="Use version 2").click()
    expect(page.get_by_role("status")).to_contain_text("now plays version 2")
    assert len(ok(server.api.get(f"players/{name}/versions/"))["results"]) == 3
