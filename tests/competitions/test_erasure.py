"""Deleting a competition, and erasing an account."""

import pytest
from django.apps import apps
from django.core import serializers
from django.test import Client

from games.models import Match
from games.services import bots, counts
from players.models import Account, Player, Source
from tests.competitions.classes import DASHBOARD, PLAYS, QUITS, Class
from tests.dashboard.browsing import add_fault, press, signed_in
from tests.pages.reading import read, send
from tests.support.api import ok, refused
from tests.support.work import work
from tests.tournaments.cups import verified
from tournaments.models import Tournament

PERSONAL = ("zelda", "Fitzgerald", "Sayre", "id-4711", "her_code", "her-note", "her-error")


def stored(*texts):
    """Those of the texts that are somewhere in the database."""
    rows = (row for model in apps.get_models() for row in model._base_manager.all())
    code = b"".join(Source.objects.values_list("content", flat=True)).decode()
    dump = serializers.serialize("json", rows) + code
    return [text for text in texts if text.lower() in dump.lower()]


@pytest.fixture
def zelda(course, student):
    zelda = student("zelda", real_name="Fitzgerald", student_id="id-4711")
    ok(zelda.patch(course.path("members/zelda/"), real_name="Sayre"))
    ok(zelda.upload("zelda", PLAYS + "her_code = 1", "zelda.py", note="her-note"), 201)
    ok(zelda.upload("zelda", "raise ValueError('her-error')"), 201)
    work()
    add_fault("zelda", "her_code failed")
    return zelda


def erase(client, name):
    assert client.delete(f"accounts/{name}/").status_code == 204
    work()


@pytest.mark.slow
def test_an_erased_account_leaves_placeholders_in_other_peoples_results(course, student, zelda):
    course.edit(baselines=["random"], baseline_matches=4)
    student("ada", QUITS), student("bob", PLAYS)
    zelda.new_player("zelda-remote", display_name="Fitzgerald", invitable=True)
    cup = course.organiser.new_tournament("zelda-remote", "greedy", start=False)
    ok(course.organiser.patch(f"tournaments/{cup['id']}/", entrants=["greedy", "random"]))
    course.close()
    work()
    before, teacher = course.results(), signed_in("organiser")
    pages = [f"/competitions/{course.id}/", f"/tournaments/{course.now()['final']}/"]
    assert all("zelda" in read(teacher, page).text for page in pages)
    assert stored(*PERSONAL) == list(PERSONAL)

    erase(zelda, "ZELDA")

    assert stored(*PERSONAL) == []
    assert not any("zelda" in read(teacher, page).text for page in pages)
    after = course.results()
    (placeholder,) = after.keys() - before.keys()
    assert (placeholder[:7], after[placeholder]["rank"]) == ("erased-", before["zelda"]["rank"])
    for name in ("ada", "bob"):
        assert after[name] | {"plays_like": "", "agreement": ""} == before[name] | {
            "plays_like": "",
            "agreement": "",
        }
    for tournament in (course.final(), *course.evaluations()):
        verified(course.organiser, tournament)
    assert set(course.sources()) == {"ada/", "ada/bot.py", "bob/", "bob/bot.py", f"{placeholder}/"}
    assert (course.log()[-1]["action"], course.log()[-1]["member"]) == ("erase", placeholder)
    refused(zelda.get("keys/"), 401, "bad_key")


@pytest.mark.slow
def test_a_teammates_version_counts_instead_and_the_team_goes_on(course, account, zelda):
    course.edit(team_size=2)
    bob = course.team_up(account("bob"), zelda)
    ok(bob.upload("zelda", QUITS), 201)
    ok(zelda.upload("zelda", PLAYS + "her_code = 2"), 201)
    work()
    ok(zelda.upload("zelda", PLAYS + "her_code = 3"), 201)

    erase(zelda, "zelda")

    player = course.review(bob)["player"]
    assert (stored(*PERSONAL), course.review(bob)["version"]) == ([], 3)
    ok(bob.upload(player, PLAYS), 201)
    course.close()
    work()
    assert course.final()["versions"] == {player: 6}


@pytest.mark.slow
def test_nothing_goes_on_playing_the_erased_code(course, student, account):
    course.edit(team_size=2)
    ada = student("ada")
    bob = course.team_up(account("bob"), ada)
    ok(bob.upload("ada", PLAYS), 201)
    work()
    ok(ada.patch("players/ada/", invitable=True))
    cup, match = course.organiser.new_tournament("ada", "greedy"), ada.new_match("ada", "greedy")
    bots.pool.close()

    erase(bob, "bob")
    ok(ada.upload("ada", PLAYS), 201)
    course.team_up(account("cy"), ada)
    work()

    assert course.organiser.tournament(cup)["withdrawn"] == ["ada"]
    assert ada.match(match)["end_reason"] == "forfeit"
    newest = Match.objects.filter(tournament_id=course.id).seating("ada").first()
    assert set(newest.versions) == {2, None}


def test_the_code_of_a_member_who_was_removed_from_a_copy_goes_with_that_copy(course, zelda):
    copy = course.copy(members=True)
    for competition in (course, copy):
        assert stored("her_code")
        course.organiser.delete(competition.path("members/zelda/"))
        ok(course.organiser.post(competition.path("cancel/")))
        assert course.organiser.delete(competition.path()).status_code == 204
        work()
    assert not stored("her_code")


def test_its_unfinished_play_is_forfeited(owner, rival, organiser):
    running, waiting = (owner.new_match("north", None) for _ in range(2))
    ok(rival.post(f"matches/{running['id']}/join/", player="east"))
    ok(owner.patch("players/south/", invitable=True))
    cup = organiser.new_tournament("south", "greedy", "random", options={"round_limit": 1})
    work()

    erase(owner, "owner")

    assert rival.match(running)["result"]["places"] == [2, 1]
    assert rival.match(waiting)["status"] == "cancelled"
    assert len(organiser.tournament(cup)["withdrawn"]) == 1
    verified(organiser, cup)
    assert stored("north", "south") == []


def test_erasure_waits_for_what_others_depend_on(course, student):
    ada = student("ada", PLAYS)
    work()
    assert "organises AI 101" in course.organiser.delete("accounts/organiser/").json()["detail"]
    course.close()
    assert "Wait until" in refused(ada.delete("accounts/ada/"), 409, "wrong_status")["detail"]
    work()
    erase(ada, "ada")


def test_the_page_asks_for_the_password_and_says_what_backups_hold(course):
    client, fields = Client(), {"password": "long enough", "again": "long enough"}
    send(client, f"/join/{course.code}/", username="zelda", **fields)
    assert "Backups of this server" in read(client, "/account/erase/").text
    assert "not your password" in send(client, "/account/erase/", old="wrong").text
    assert "Your account is erased." in send(client, "/account/erase/", old="long enough").text
    assert stored("zelda") == []


@pytest.mark.slow
def test_a_deleted_competition_takes_its_names_matches_and_code(course, student, zelda):
    course.edit(name="Secret course", baselines=["random"], baseline_matches=4)
    student("removed", QUITS + "# of-a-removed-member")
    work()
    course.organiser.delete(course.path("members/removed/"))
    refused(course.organiser.delete(course.path()), 409, "wrong_status")
    course.close()
    work()
    final, teacher = course.now()["final"], signed_in("organiser")
    assert "Backups of this server" in read(teacher, f"{DASHBOARD}{course.id}/delete/").text

    assert press(teacher, f"{DASHBOARD}{course.id}/delete/").startswith("success")

    assert stored("Secret course", "Sayre", "id-4711") == []
    for path in (course.path(), f"tournaments/{final}/"):
        refused(zelda.get(path), 404, "not_found")
    for page in ("/", "/matches/", "/admin/", "/admin/games/match/", "/players/zelda/"):
        read(teacher, page)
    work()
    assert stored(*PERSONAL[1:], "of-a-removed-member") == []
    assert (Match.objects.count(), Tournament.with_deleted.count()) == (0, 0)
    assert not Player.objects.exclude(owner=None).exists()
    assert sum(matches for *_, matches in counts.by_game_and_status()) == 0
    assert Account.objects.get(username="organiser").log.last().detail == course.id
    ok(zelda.get("keys/"))


@pytest.mark.slow
def test_code_that_is_in_use_elsewhere_stays(course, student):
    names = ("copied", "pinned", "playing", "unused")
    members = {name: student(name, f"{QUITS}# old-{name}") for name in names}
    for name, member in members.items():
        ok(member.upload(name, f"{PLAYS}# new-{name}"), 201)
    work()
    other = Class(course.organiser, name="Other")
    ok(members["copied"].post(other.path("members/"), join_code=other.code), 201)
    ok(members["copied"].post(other.path("entries/"), player="copied"), 201)
    ok(members["pinned"].patch("players/pinned/", invitable=True))
    course.organiser.new_tournament("pinned", "greedy")
    ok(members["pinned"].patch("players/pinned/", invitable=False))
    members["playing"].new_match("playing", "greedy")
    ok(course.organiser.post(course.path("cancel/")))
    work()

    assert course.organiser.delete(course.path()).status_code == 204
    work()

    everything = [f"{age}-{name}" for age in ("old", "new") for name in names]
    assert stored(*everything) == ["new-copied", "new-pinned", "new-playing"]
    refused(members["copied"].get("players/copied/versions/1/source/"), 404, "not_found")
    assert ok(members["copied"].upload("copied", QUITS), 201)["number"] == 3
