"""The form for handing in a bot, and the page of versions."""

from dataclasses import replace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from players.models import Account, Player, Version
from tests.pages.reading import MARKUP, Page, opened, read
from tests.support.bots import FIRST, write_files
from tests.support.work import work


@pytest.fixture
def student(uploads, owner, client):
    client.force_login(Account.objects.get(username="owner"))
    return client


def test_the_same_form_twice_makes_one_player_and_one_version(student):
    send = opened(student, "/hand-in/")
    for _ in range(2):
        answer = send(player="Mine", code=FIRST.replace("\n", "\r\n"))
        assert answer.url == "/players/mine/versions/"
    assert bytes(Version.objects.get().source.content) == FIRST.encode()


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"player": "greedy"}, "already a player named"),
        ({"player": "north"}, "not created to take uploads"),
        ({"player": "new", "file": SimpleUploadedFile("bot.c", b"int")}, "must be built first"),
    ],
)
def test_a_refusal_keeps_the_code_and_makes_nothing(student, fields, complaint):
    page = Page(student.post("/hand-in/", {"code": "# my work"} | fields))
    assert (complaint in page.text, "# my work" in page.html) == (True, True)
    assert (Version.objects.count(), Player.objects.filter(name="new").count()) == (0, 0)


def test_notes_and_reports_stay_text(student):
    student.post(
        "/hand-in/", {"player": "mine", "code": f"raise OSError({MARKUP!r})", "note": MARKUP}
    )
    work()
    page = read(student, "/players/mine/versions/")
    assert ("<blink" in page.html, page.text.count(MARKUP) >= 2) == (False, True)


def test_only_its_owner_changes_the_version(student, admin):
    for code in (FIRST, FIRST + "# better"):
        student.post("/hand-in/", {"player": "mine", "code": code, "game": "lama"})
    work()
    for username, active in [("admin", 2), ("owner", 1)]:
        student.force_login(Account.objects.get(username=username))
        student.post("/players/mine/versions/1/use/")
        assert Player.objects.get(name="mine").version == active


def test_the_guide_lists_the_packages_with_their_versions(student, settings, tmp_path):
    write_files(tmp_path, {"scipy-1.5.dist-info/METADATA": "Name: scipy\nVersion: 1.5"})
    settings.BOT_SETTINGS = replace(settings.BOT_SETTINGS, packages=tmp_path)
    assert f"packages: numpy {np.__version__}, scipy 1.5." in read(student, "/guide/").text


def test_with_uploads_off_the_page_says_so(student, settings):
    settings.UPLOADS = False
    assert "takes no uploads" in read(student, "/hand-in/").text
    assert "/hand-in/" not in read(student, "/account/").html
