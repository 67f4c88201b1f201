import pytest
from django.test import Client

from games.models import BotFault, Job, Match
from players.models import Account, Key, Player
from players.services.accounts import create_account
from tests.dashboard.browsing import (
    NEW_TOURNAMENT,
    add_fault,
    at,
    every_page,
    listing,
    park,
    read,
    signed_in,
)
from tests.support.work import work
from tests.tournaments.cups import new_cup
from tournaments.models import AuditEntry, Tournament

PASSWORD = "correct horse"


def sign_in(client, **roles):
    create_account("someone", PASSWORD, **roles)
    fields = {"username": "someone", "password": PASSWORD, "next": "/admin/"}
    return client.post("/admin/login/", fields, follow=True)


@pytest.mark.parametrize("role", ["organiser", "admin"])
def test_organisers_and_admins_can_sign_in(db, client, role):
    assert "No tournament is under way" in sign_in(client, **{role: True}).text


def test_a_member_cannot(db, client):
    assert "The dashboard is for organisers, their staff and admins." in sign_in(client).text


def test_every_page_sends_visitors_and_members_to_sign_in(owner):
    for client in (Client(), signed_in("owner")):
        for path in every_page():
            assert client.get(path).url.startswith("/admin/login/")


def test_an_organiser_has_no_say_in_accounts_players_keys_or_jobs(as_organiser, owner):
    account, job = Account.objects.get(username="owner"), park("It failed.")
    player, key = Player.objects.get(name="north"), account.keys.first()
    pages = [*map(listing, (Account, Player, Key, Job)), *map(at, (account, player, key, job))]
    for path in pages:
        assert as_organiser.get(path).status_code == 403
    for path in (
        f"{listing(Account)}add/",
        at(account, "set-role"),
        at(account, "deactivate"),
        at(player, "save-profile"),
        at(key, "revoke"),
        at(job, "retry"),
    ):
        assert as_organiser.post(path).status_code == 403
    assert "It failed." not in read(as_organiser, "/admin/")


def test_an_organiser_sees_and_manages_only_its_own_tournaments(as_organiser, as_admin, account):
    other = account("other", organiser=True)
    other.new_player("outsider", bot="random")
    cup = new_cup(other, "outsider", "greedy", name="Foreign cup")
    work()
    fault = add_fault("outsider", "It raised.")

    for path in ("/admin/", *map(listing, (Tournament, Match, AuditEntry, BotFault))):
        for client, shown in ((as_admin, True), (signed_in("other"), True), (as_organiser, False)):
            page = read(client, path)
            assert ("Foreign cup" in page or "outsider" in page) == shown, path
    for row in (cup, fault, fault.match, AuditEntry.objects.first()):
        assert as_organiser.get(at(row)).status_code == 404
    for command in ("start", "pause", "resume", "cancel", "enter", "disqualify/greedy"):
        assert as_organiser.post(at(cup, command)).status_code == 404


def test_every_form_checks_csrf(admin, organiser, owner):
    cup = new_cup(organiser, "random", "greedy", start=False)
    owner.new_match("north", "south")
    account = Account.objects.get(username="owner")
    client = signed_in("admin", enforce_csrf_checks=True)
    for path in (
        "/admin/login/",
        NEW_TOURNAMENT,
        f"{listing(Account)}add/",
        listing(Job),
        *(at(cup, each) for each in ("start", "pause", "resume", "cancel", "disqualify/greedy")),
        *(at(account, each) for each in ("set-role", "activate", "deactivate")),
        at(cup, "enter"),
        at(account.keys.first(), "revoke"),
        at(account.players.first(), "save-profile"),
        at(Match.objects.get(), "cancel"),
        at(park("It failed."), "retry"),
    ):
        assert client.post(path).status_code == 403, path


def test_results_and_the_log_cannot_be_edited_added_or_deleted(as_admin, organiser):
    new_cup(organiser, "random", "greedy")
    work()
    for model in (Match, AuditEntry, Tournament):
        row, before = model.objects.first(), list(model.objects.order_by("pk").values())
        assert as_admin.post(at(row), {"result": "{}", "name": "New"}).status_code == 403
        assert as_admin.post(at(row, "delete"), {"post": "yes"}).status_code == 403
        bulk = {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
        as_admin.post(listing(model), bulk)
        assert list(model.objects.order_by("pk").values()) == before
    for model in (Match, AuditEntry):
        assert as_admin.post(f"{listing(model)}add/").status_code == 403
