"""The tutorials, followed as they are written. tests/training/ follows the one that needs torch."""

import csv
import io
import os
import re
import shlex
import zipfile

import pytest
from playwright.sync_api import expect

from games.rules import GAMES
from games.services.kits import starter_kit
from tests.docs.pages import DOCUMENTED_URL, commands, follow, read, run
from tests.support.api import eventually
from tests.support.bots import needs
from tests.support.kits import unpacked
from tests.support.server import KORTBORD

pytest_plugins = ["tests.support.browser"]


@pytest.mark.slow
def test_write_a_bot(tmp_path):
    kit = unpacked(starter_kit(GAMES["lama"]), tmp_path)
    env = os.environ | {"PATH": f"{KORTBORD.parent}{os.pathsep}{os.environ['PATH']}"}

    for part in read("docs/tutorials/write-a-bot.md").split("## 3. Improve the bot"):
        shown, printed = follow(part, kit, env)
        assert (printed[:2], len(shown)) == (shown, 2)


@needs("curl")
@needs("jq")
def test_play_through_the_api(server, checkout):
    server.start()
    tutorial = read("docs/tutorials/play-through-the-api.md")

    shown, printed = follow(tutorial, checkout, server.env, server.url)

    assert printed == shown
    assert len(shown) == 4
    (match,) = server.api.matches(player="my-bot")
    assert server.api.record(match)["result"]["reason"] == "completed"
    assert server.http.get(f"{server.url}/matches/{match['id']}/").status_code == 200


def test_add_a_game(server, checkout):
    first, rest = read("docs/tutorials/add-a-game.md").split("## 4. Add a picture")
    shown, printed = follow(first, checkout, server.env)
    assert (printed, len(shown)) == (shown, 2)

    rules = (checkout / "nim.py").read_text().partition("GAME =")[0]
    (checkout / "nim.py").write_text(rules + re.search(r"(?s)```python\n(.*?)```", rest)[1])
    shown, printed = follow(rest, checkout, server.env)
    assert (printed, len(shown)) == (shown, 1)

    server.env |= [re.search(r"(KORTBORD_GAMES_DIR)=(\S+) make run", rest).groups()]
    server.start("--demo")
    eventually(lambda: "Nim demo" in server.output)
    assert "Take 1, 2 or 3 stones." in server.api.get("/games/nim/rules/").text


class Visitor:
    """A browser tab that finds everything by its label, and lists the labels that it has used."""

    def __init__(self, page, used):
        self.page, self.used = page, used

    def field(self, label):
        self.used.append(label)
        return self.page.get_by_label(re.compile(rf"^\s*{label}\W*$"))

    def fill(self, label, value):
        field = self.field(label)
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(label=value)
        else:
            field.fill(value)

    def press(self, label):
        self.used.append(label)
        button, link = (self.page.get_by_role(role, name=label) for role in ("button", "link"))
        button.or_(link).click()

    def section(self, label):
        self.used.append(label)
        return self.page.locator("section", has=self.page.get_by_role("heading", name=label)).last

    def download(self, label):
        with self.page.expect_download() as started:
            self.press(label)
        return started.value.path().read_bytes()


@pytest.mark.usefixtures("sandbox")
def test_run_a_class(server, checkout, request):
    tutorial, used = read("docs/tutorials/run-a-class.md"), []
    create_account, serve = commands(tutorial).splitlines()
    run(create_account, checkout, server.env)
    server.start(command=["env", *shlex.split(serve.removesuffix(" serve"))])
    visit = request.getfixturevalue("visit")  # It needs the server's port, which is known only now.

    dashboard = re.search(rf"<{DOCUMENTED_URL}(\S+)>", tutorial)[1]
    teacher = Visitor(visit(server.url + dashboard), used)
    teacher.fill("Username", "teacher")
    teacher.fill("Password", shlex.split(create_account)[-1])
    teacher.press("Log in")
    teacher.press("New competition")
    for label, example in re.findall(r"(?m)^\| \*\*(.+?)\*\* \| (?:`(.+?)` )?\|", tutorial):
        teacher.fill(label, example)
    teacher.press("Create the competition")
    link = teacher.section("The link to join").locator("code").inner_text()

    student = Visitor(visit(link), used)
    student.fill("Your name", "Ada L.")
    student.fill("Username", "ada")
    student.fill("Password", "another passphrase")
    student.fill("The password again", "another passphrase")
    student.press("Sign up and join")
    code = student.field("Paste Python").input_value()
    student.press("Hand it in")
    expect(student.section("Your bot")).to_contain_text("±")
    student.press("Hand in a bot")
    expect(student.page.get_by_role("heading", name="Hand in a bot")).to_be_visible()
    expect(teacher.section("Members")).to_contain_text(
        re.compile(r"Ada L\.\s+ada v1\s+Working\D+\d+")
    )

    teacher.press("Close now")
    teacher.press("Close it and start the final")
    expect(teacher.section("Progress")).to_contain_text("The final is finished")

    (row,) = csv.DictReader(
        teacher.download("The results, as CSV").decode("utf-8-sig").splitlines()
    )
    assert (row["real_name"], row["status"], row["matches"]) == ("Ada L.", "ready", "20")
    with zipfile.ZipFile(io.BytesIO(teacher.download("The code, as a zip"))) as sources:
        assert sources.read("ada/bot.py").decode().split() == code.split()
    assert used == re.findall(r"\*\*(.+?)\*\*", tutorial)
