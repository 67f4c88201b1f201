"""A competition's readers share what is common to them, and nothing else."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.competitions.classes import PLAYS, QUITS
from tests.dashboard.browsing import add_fault, signed_in
from tests.support.api import ok
from tests.support.work import work
from tournaments.pages.competitions import views
from tournaments.services.competitions import snapshots


@pytest.fixture
def fetch(course):
    """The page's HTML as a reader opens it or, with `refresh`, as its script fetches it."""

    def fetch(client, refresh=False):
        headers = {"X-Refresh": "true"} if refresh else {}
        response = client.get(f"/competitions/{course.id}/", headers=headers)
        assert response.status_code == 200
        return response.text

    return fetch


@pytest.fixture
def pause(monkeypatch):
    """Sets the seconds for which a refresh may lag."""

    def pause(seconds):
        monkeypatch.setattr(snapshots, "seconds_between_refreshes", lambda _snapshot: seconds)

    pause(3600)
    return pause


def own_rows(html):
    rows = [row.partition("</tr>")[0] for row in html.split('<tr class="own">')[1:]]
    return [row.partition('href="/players/')[2].partition("/")[0] for row in rows]


def test_only_the_first_reader_reads_the_ladder(student, fetch, pause):
    student("ada", QUITS), student("bob", PLAYS), work()

    def queries(client, **how):
        with CaptureQueriesContext(connection) as captured:
            fetch(client, **how)
        return [each["sql"] for each in captured]

    ada, bob = signed_in("ada"), signed_in("bob")
    assert any("tournaments_entry" in sql for sql in queries(ada))
    assert not any("tournaments_entry" in sql for sql in queries(bob))
    fetch(ada, refresh=True)
    assert len(queries(bob, refresh=True)) == 3  # the log's last entry, the session and the account


def test_each_reader_gets_only_their_own_part(course, student, fetch, pause, monkeypatch):
    course.edit(team_size=2)
    ada = student("ada", QUITS, real_name="Lovelace")
    student("bob", PLAYS), work(), add_fault("ada", "It choked.")
    hers = ["Lovelace", "It choked.", course.review(ada)["team_code"], "?player=ada&amp;version=1"]
    readers = {name: signed_in(name) for name in ("ada", "organiser", "bob")} | {None: Client()}

    monkeypatch.setattr(views, "REFRESHES_FOR_DETAILS", 1)
    for refresh in (False, True):
        for name, client in readers.items():
            html = fetch(client, refresh)
            assert [text in html for text in hers] == [name == "ada"] * len(hers)
            assert (course.code in html) == (name == "organiser")
            assert own_rows(html) == ([name] if name in ("ada", "bob") else [])
            assert ("data-signed-in" in html) == bool(name)

    course.close(), work()
    assert [own_rows(fetch(client)) for client in readers.values()] == [["ada"], [], ["bob"], []]


def test_a_member_below_the_leaders_still_sees_their_own_row(student, fetch, monkeypatch):
    monkeypatch.setattr(views, "LEADERS", 1)
    student("ada", QUITS), work()
    assert 'href="/players/ada/"' not in fetch(Client())
    assert own_rows(fetch(signed_in("ada"))) == ["ada"]


def test_a_refresh_may_lag_by_one_pause_and_an_opened_page_may_not(student, fetch, pause):
    ada, client = student("ada"), signed_in("ada")
    fetch(client, refresh=True)
    ok(ada.upload("ada", QUITS), 201)
    assert "handed in nothing" in fetch(client, refresh=True)
    assert "Version 1 is being checked" in fetch(client)

    work()
    assert "Version 1 is being checked" in fetch(client, refresh=True)
    pause(0)
    assert "Version 1 works" in fetch(client, refresh=True)


def test_whoever_is_removed_loses_access_at_once(course, student, account, fetch, pause):
    student("ada", real_name="Lovelace"), account("assistant")
    ok(course.organiser.post(course.path("staff/"), username="assistant"), 201)
    for name, path, text in [("ada", "members", "Lovelace"), ("assistant", "staff", course.code)]:
        assert text in fetch(client := signed_in(name), refresh=True)
        assert course.organiser.delete(course.path(f"{path}/{name}/")).status_code == 204
        assert text not in fetch(client, refresh=True)


def test_only_some_refreshes_have_the_details_but_the_last_always_has(
    course, student, fetch, pause
):
    student("ada", QUITS), work(), pause(0)
    client, cycle = signed_in("ada"), range(views.REFRESHES_FOR_DETAILS)

    def with_details(**how):
        pages = [fetch(client, **how) for _ in cycle]
        return sum('id="history"' in html and 'id="own-results"' in html for html in pages)

    assert (with_details(), with_details(refresh=True)) == (len(cycle), 1)
    course.close(), work()
    assert with_details(refresh=True) == len(cycle)
