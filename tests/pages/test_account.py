import re

import pytest

from players.models import Account, Key, Player
from players.services.accounts import create_account
from tests.pages.reading import Page, read, send
from tests.support.api import ok, refused

PASSWORD = "a long passphrase"


def key_in(page):
    return re.search(r"kb_[\w-]{43}", page.text)[0]


def test_signing_in_and_out(browsing):
    create_account("Person", PASSWORD)
    client = browsing()

    assert "password is wrong" in send(client, "/sign-in/", username="person", password="no").text
    response = client.post(
        "/sign-in/", {"username": "person", "password": PASSWORD, "next": "//elsewhere.example/"}
    )
    assert response.url == "/"
    assert "Your players and keys" in read(client, "/account/").text

    client.post("/sign-out/")
    assert client.get("/account/").url == "/sign-in/?next=/account/"


@pytest.mark.parametrize(
    ("asked", "reached"), [("/matches/", "/matches/"), ("//elsewhere.example/", "/account/")]
)
def test_signing_up_signs_in_and_keeps_the_invitation(browsing, asked, reached):
    client = browsing()
    links = read(client, f"/sign-in/?next={asked}").values_of("href")
    (path,) = (link for link in links if link.startswith("/sign-up/"))
    assert "too short" in send(client, path, username="person", password="a", again="a").text
    assert "differ" in send(client, path, username="person", password=PASSWORD, again="b").text

    answer = client.post(path, {"username": "person", "password": PASSWORD, "again": PASSWORD})

    assert (answer.url, client.get("/account/").status_code) == (reached, 200)


def test_closed_sign_up_is_neither_offered_nor_possible(browsing, settings):
    settings.OPEN_SIGNUP = False
    client = browsing()

    assert "/sign-up/" not in read(client, "/sign-in/").values_of("href")
    Page(client.post("/sign-up/", {"username": "person", "password": PASSWORD}), 403)
    assert not Account.objects.exists()


def test_a_players_key_is_shown_once_and_can_be_replaced(browsing, owner, anyone):
    client = browsing("owner")
    response = client.post("/account/", {"name": "West"})
    first = key_in(Page(response))
    assert "no-store" in response["Cache-Control"]
    assert first not in read(client, "/account/").html

    second = key_in(send(client, "/account/players/west/key/"))

    refused(anyone.using(first).get("turns/"), 401, "bad_key")
    ok(anyone.using(second).get("turns/"))


def test_making_and_revoking_an_account_key(browsing, owner, anyone):
    client = browsing("owner")
    holder = anyone.using(key_in(send(client, "/account/keys/")))

    send(client, f"/account/keys/{ok(holder.get('keys/'))['results'][0]['id']}/revoke/")

    refused(holder.get("keys/"), 401, "bad_key")


def test_making_a_hosted_player_and_changing_it(browsing, owner):
    client = browsing("owner")

    send(client, "/account/", name="deep", bot="search", params='{"simulations": 5}')
    send(client, "/account/players/deep/", display_name="Deep", max_matches=3, invitable="on")

    player = ok(owner.get("players/deep/"))
    assert player["params"] == {"simulations": 5}
    assert (player["display_name"], player["max_matches"], player["invitable"]) == ("Deep", 3, True)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "two words"}, "Use up to 40 letters"),
        ({"name": "north"}, "already a player named"),
        ({"name": "west", "bot": "nonesuch"}, "nonesuch"),
        ({"name": "west", "bot": "search", "params": "[1]"}, "Must be a JSON object"),
        ({"name": "west", "display_name": "\0"}, "Null characters"),
    ],
)
def test_a_bad_player_is_explained_and_not_made(browsing, owner, fields, cause):
    assert cause in send(browsing("owner"), "/account/", **fields).text
    assert Player.objects.filter(owner__username="owner").count() == 2


def test_nobody_manages_what_is_somebody_elses(browsing, owner, rival):
    client, key = browsing("rival"), Key.objects.get(player__name="north")

    assert "not your player" in send(client, "/account/players/north/", max_matches=1).text
    assert "Only the owner" in send(client, "/account/players/north/key/").text
    assert "You have no key" in send(client, f"/account/keys/{key.pk}/revoke/").text
    ok(owner.north.get("turns/"))


def test_replacing_and_revoking_ask_first_and_an_old_form_kills_no_newer_key(
    browsing, owner, anyone
):
    client, path = browsing("owner"), "/account/players/north/key/"
    revoking = read(client, f"/account/keys/{Key.objects.get(player__name='north').pk}/revoke/")
    assert "cannot be undone" in revoking.text
    agreed = read(client, path).forms[-1]["fields"]["consequence"]
    ok(owner.north.get("turns/"))
    new = key_in(send(client, path, consequence=agreed))

    assert "have changed since" in send(client, path, consequence=agreed).text
    ok(anyone.using(new).get("turns/"))


def test_a_key_has_a_label_and_a_last_use(browsing, anyone):
    create_account("person", PASSWORD)
    made = ok(anyone.post("keys/", username="person", password=PASSWORD, label="Laptop"), 201)
    assert (made["label"], made["last_used_at"]) == ("Laptop", None)

    listed = ok(anyone.using(made["key"]).get("keys/"))["results"]

    assert [bool(key["last_used_at"]) for key in listed] == [True, False]
    assert ok(anyone.using(made["key"]).get("keys/"))["results"] == listed
    assert "Laptop" in read(browsing("person"), "/account/").text


def test_a_fault_in_a_players_settings_is_shown_where_it_was_typed(browsing, owner):
    page = send(browsing("owner"), "/account/players/north/", max_matches=0, display_name="Kept")
    assert sum("open" in found for tag, found in page.elements if tag == "details") == 1
    assert "Kept" in page.values_of("value")


def test_a_button_after_the_session_has_ended_leads_back_to_its_page(browsing):
    answer = browsing().post("/account/keys/", headers={"Referer": "http://testserver/account/"})
    assert answer.url == "/sign-in/?next=http%3A//testserver/account/"


@pytest.mark.parametrize("path", ["/api/v1/games/", "/matches/"])
def test_reading_with_an_ended_session_clears_no_cookie(client, db, path):
    client.cookies["sessionid"] = "a" * 32
    assert "sessionid" not in client.get(path).cookies


@pytest.mark.parametrize("path", ["/account/keys/", "/account/players/north/", "/sign-out/"])
def test_opening_a_forms_address_leads_to_a_page_and_does_nothing(browsing, owner, path):
    keys = Key.objects.count()
    assert "Sign out" in read(browsing("owner"), path).text
    assert Key.objects.count() == keys


def test_the_refusal_of_a_name_says_which_letters_count(browsing, owner):
    fields = {"username": "Åsa", "password": PASSWORD, "again": PASSWORD}
    assert "150 letters A-Z or a-z" in send(browsing(), "/sign-up/", **fields).text
    assert "40 letters a-z" in send(browsing("owner"), "/account/", name="Åsa").text


def test_revoking_a_players_key_names_the_player(browsing, owner):
    client = browsing("owner")
    path = f"/account/keys/{Key.objects.get(player__name='north').pk}/revoke/"
    assert "Revoke the key of north?" in read(client, path).text
    assert "You have revoked the key of north." in send(client, path).text


def test_signing_in_from_the_closed_sign_up_page_leads_to_the_home_page(browsing, settings):
    settings.OPEN_SIGNUP, fields = False, {"username": "person", "password": PASSWORD}
    create_account(**fields)
    assert browsing().post("/sign-in/?next=/sign-up/", fields).url == "/"
