"""Uploads and their versions."""

import hashlib
import io
import stat
import sys
import zipfile
from pathlib import Path

import pytest

from games.models import BotFault, Job
from players.models import Account, Version
from tests.support.api import ok, refused
from tests.support.bots import FIRST, write_zip
from tests.support.work import deliver, work
from tests.tournaments.cups import control, export, new_cup, run_verify

QUITS = "def choose(view, legal_moves, rng):\n    return 'quit'\n"
SECRET = "my_secret_weights"
RAISES = f"def choose(view, legal, rng):\n    print('hmm'); {SECRET} = view['hnad']\n"
RAISES_LATE = (
    f"def choose(v, legal, rng):\n    return legal[0] if len(v['scores']) < 3 else {SECRET}\n"
)


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


@pytest.fixture
def author(uploads, owner):
    owner.new_player("mine", uploads=True)
    return owner


def hand_in(api, content, name="bot.py", player="mine", **fields):
    number = ok(api.upload(player, content, name, **{"game": "lama"} | fields), 201)["number"]
    work()
    return ok(api.get(f"players/{player}/versions/{number}/"))


def active(api, player="mine"):
    return ok(api.get(f"players/{player}/"))["version"]


def test_a_version_is_checked_and_becomes_active(author):
    player = ok(author.get("players/mine/"))
    assert (player["kind"], player["uploads"], player["version"]) == ("hosted", True, None)
    refused(author.post("matches/", game="lama", players=["mine", "greedy"]), 409, "no_version")

    first = ok(author.upload("mine", FIRST, note="Første"), 201)
    assert (first["number"], first["status"], first["note"]) == (1, "checking", "Første")
    assert first["digest"] == hashlib.sha256(FIRST.encode()).hexdigest()
    assert active(author) is None
    work()
    checked = ok(author.get("players/mine/versions/1/"))
    assert (checked["status"], active(author)) == ("ready", 1)
    assert all(game in checked["report"] for game in ("LAMA", "Idiot"))


def test_the_report_has_the_time_used_and_the_first_prints(author, settings):
    source = "print('loaded\\0')\n" + FIRST.replace("return", "print(view['hand']); return")
    report = hand_in(author, source)["report"]
    assert f"at most. The limit is {settings.BOT_SETTINGS.seconds:g} s." in report
    printed = report.partition("The first 2,000 characters that it printed:\n")[2]
    assert printed.startswith("loaded\\x00\n['")
    assert 1990 < len(printed) < 2010


def test_the_report_points_out_a_default_that_is_never_filled_in(author):
    report = hand_in(author, FIRST.replace("rng", "rng, clock, history=None"))["report"]
    assert "The parameter history of choose has a default value" in report
    assert "clock" not in report
    assert "printed" not in report


def test_a_failed_version_says_why_and_leaves_the_last_good_one(author):
    hand_in(author, FIRST)
    failed = hand_in(author, RAISES)
    assert (failed["status"], active(author)) == ("failed", 1)
    for part in ('File "bot.py", line 2', "KeyError: 'hnad'", "hmm", '"hand": ['):
        assert part in failed["report"]
    refused(author.patch("players/mine/", version=2), 400, "invalid")


def test_a_bot_may_be_for_one_game_but_may_not_lose_one_by_mistake(author):
    def check(source, **fields):
        number = ok(author.upload("mine", source, **fields), 201)["number"]
        work()
        version = ok(author.get(f"players/mine/versions/{number}/"))
        return version["status"], version["report"].splitlines()[-1][:29]

    lama, idiot = (f"choose = lambda v, l, r: [v[{key!r}], l[0]][1]" for key in ("round", "pile"))
    assert check(lama) == ("ready", "It plays only LAMA.")
    assert check(idiot) == ("failed", "The active version plays LAMA")
    assert (check(lama, game="idiot")[0], active(author)) == ("failed", 1)
    assert (check(idiot, game="idiot")[0], active(author)) == ("ready", 4)


def elf_that_is_cut_short():
    whole = Path(sys.executable).read_bytes()
    return whole[: whole.index(b"/lib")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bot", elf_that_is_cut_short),
        ("bot", lambda: b"#!/\xff" + b"x" * 100_000),
        ("bot.py", lambda: b"#!/bin/sh\nfrom " + b"a import " * 100_000),
        (
            "bot.py",
            lambda: b"import os; os.write(4, b'{\"error\": \"%s\"}\\n' % (b'allocation' * 99_999))",
        ),
    ],
    ids=["cut short", "not text", "endless line", "endless error"],
)
def test_an_odd_file_fails_its_check_and_not_the_job(author, name, content):
    version = hand_in(author, content(), name)
    assert (version["status"], 0 < len(version["report"]) <= 4000) == ("failed", True)


def test_its_owner_can_go_back_and_a_late_check_does_not(author):
    for source in (FIRST, QUITS):
        ok(author.upload("mine", source, game="lama"), 201)
    for job in Job.objects.order_by("-pk"):
        deliver(job)
    assert active(author) == 2
    assert ok(author.patch("players/mine/", version=1))["version"] == 1
    assert [v["number"] for v in ok(author.get("players/mine/versions/"))["results"]] == [2, 1]


def test_a_zips_digest_is_its_codes(author):
    files = {"bot.py": "from helper import choose", "helper.py": FIRST}
    again = dict(reversed(files.items())) | {".DS_Store": ""}
    first, second = (hand_in(author, zipped(each), "Blåbær.zip") for each in (files, again))
    assert (first["status"], first["digest"]) == ("ready", second["digest"])
    source = author.get("players/mine/versions/2/source/")
    assert zipfile.ZipFile(io.BytesIO(source.content)).namelist() == list(again)
    assert "Bl%C3%A5b%C3%A6r.zip" in source["Content-Disposition"]


def test_a_match_pins_the_version_that_is_active_when_it_starts(author):
    hand_in(author, FIRST)
    started, waiting = author.new_match("north", "mine", seed="a"), author.new_match("mine", None)
    hand_in(author, QUITS)
    ok(author.post(f"matches/{waiting['id']}/join/", player="greedy"))
    ok(author.move(started, "quit"))
    work()
    assert author.match(started)["versions"] == [None, 1]
    assert ok(author.get(f"matches/{started['id']}/events/"))["events"][1]["move"] != "quit"
    assert (author.record(waiting)["versions"], author.record(waiting)["moves"][0]) == (
        [2, None],
        "quit",
    )


def test_an_upload_during_a_tournament_changes_nothing_in_it(author, organiser, tmp_path):
    ok(author.patch("players/mine/", invitable=True))
    fields = {"name": "Cup", "game": "lama", "format": "round_robin", "seats": 2}
    refused(organiser.post("tournaments/", entrants=["mine"], **fields), 409, "no_version")
    hand_in(author, FIRST)
    disturbed = new_cup(organiser, "mine", "careful", rotations=3, seed="a")
    control(organiser, disturbed, "pause")
    hand_in(author, QUITS)
    control(organiser, disturbed, "resume")
    calm = new_cup(organiser, "greedy", "careful", rotations=3, seed="a")
    work()

    header, *records = export(organiser, disturbed)
    assert [r["moves"] for r in records] == [r["moves"] for r in export(organiser, calm)[1:]]
    assert {row["player"]: row["version"] for row in header["standings"]} == {
        "mine": 1,
        "careful": None,
    }
    assert [record["versions"] for record in records[:2]] == [[1, None], [None, 1]]
    assert run_verify([header, *records]).exit_code == 0
    assert "`versions` is" in run_verify([header, records[0] | {"versions": [2, None]}]).stderr


def test_every_route_against_every_caller(author, anyone, rival, organiser, admin):
    hand_in(author, RAISES_LATE)
    ok(author.patch("players/mine/", invitable=True))
    new_cup(organiser, "mine", "greedy", "careful", seats=3)
    work()
    outsiders = {"its other player": author.north, "rival": rival, "organiser": organiser}
    callers = {"anyone": anyone, **outsiders, "admin": admin, "owner": author}
    for who, api in callers.items():
        private = {"anyone": 401, "owner": 200}.get(who, 403)
        for route in ("versions/1/source/", "faults/"):
            answer = api.get(f"players/mine/{route}")
            assert (answer.status_code, SECRET in answer.text) == (private, who == "owner"), who
        assert api.patch("players/mine/", version=1).status_code == private, who
        listed = ok(api.get("players/mine/versions/"))["results"][0]
        assert listed == ok(api.get("players/mine/versions/1/"))
        assert (listed["report"] is not None) == (who == "owner"), who
        assert api.upload("mine", FIRST).status_code == {200: 201}.get(private, private), who


@pytest.mark.parametrize("username", ["organiser", "admin", "rival"])
def test_no_page_shows_code_to_others(author, organiser, admin, rival, client, username):
    hand_in(author, RAISES_LATE)
    hand_in(author, RAISES)
    ok(author.patch("players/mine/", invitable=True))
    new_cup(organiser, "mine", "greedy", "careful", seats=3)
    work()
    fault = BotFault.objects.earliest("pk")
    paths = ["/admin/", "/admin/games/botfault/", f"/admin/games/botfault/{fault.pk}/change/"]
    paths += [f"/admin/players/player/{fault.player_id}/change/", "/players/mine/versions/"]
    client.force_login(Account.objects.get(username=username))
    assert not any(SECRET in client.get(path).text for path in paths)
    client.force_login(Account.objects.get(username="owner"))
    assert SECRET in client.get(paths[-1]).text


LINK = zipfile.ZipInfo("bot.py")
LINK.external_attr = stat.S_IFLNK << 16


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("bot.py", "", "empty"),
        ("bot.c", "int main;", "must be built first"),
        ("bot.txt", FIRST, "is neither a .py"),
        ("ø" * 120 + ".py", FIRST, "shorter"),
        ("bot.zip", FIRST, "not a zip"),
        ("bot.zip", zipped({"../bot.py": FIRST}), "would land outside"),
        ("bot.zip", zipped({LINK: "/etc/passwd"}), "is a link"),
        ("bot.zip", zipped({"a.py": FIRST, "b.py": FIRST}), "a.py, b.py"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_holds_no_bot_is_refused_at_once(author, name, content, complaint):
    assert complaint in refused(author.upload("mine", content, name), 400, "invalid")["detail"]
    assert not Version.objects.exists()


def test_other_mistakes(author, settings):
    refused(author.upload("north", FIRST), 409, "takes_no_uploads")
    refused(author.upload("nobody", FIRST), 404, "not_found")
    refused(author.get("players/mine/versions/9/"), 404, "not_found")
    refused(author.upload("mine", FIRST, notes="x"), 400, "invalid")
    refused(author.upload("mine", FIRST, game="uno"), 400, "invalid")
    refused(author.post("players/mine/versions/", file=FIRST), 415, "unsupported_media_type")
    refused(author.post("players/", name="both", bot="greedy", uploads=True), 400, "invalid")
    settings.UPLOADS = False
    refused(author.upload("mine", FIRST), 403, "uploads_off")
    refused(author.post("players/", name="more", uploads=True), 403, "uploads_off")


def test_the_limits(author, rival, settings, monkeypatch):
    monkeypatch.setattr("players.common.rates.now", lambda: 0)
    settings.LIMITS = settings.LIMITS | {"UPLOAD_MB": 1, "STORAGE_MB": 2, "UPLOADS": 4}
    megabyte = "#" * (1 << 20)
    assert "1 MB" in refused(author.upload("mine", megabyte + "#"), 413, "body_too_large")["detail"]
    author.new_player("other", uploads=True)
    for player in ("mine", "other"):
        ok(author.upload(player, megabyte), 201)
    for _ in range(2):
        assert "2 MB in all" in refused(author.upload("mine", "#"), 409, "limit_reached")["detail"]
    assert refused(author.upload("mine", "#"), 429, "throttled")["retry_after"] == 3600
    rival.new_player("theirs", uploads=True)
    ok(rival.upload("theirs", megabyte), 201)
