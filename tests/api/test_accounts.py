import pytest
from django.test import Client

from players.models import Account, Key
from players.services.accounts import create_account
from tests.support.api import ok, refused

CREDENTIALS = {"username": "Newcomer", "password": " a long passphrase "}


@pytest.fixture
def open_signup(settings):
    settings.OPEN_SIGNUP = True


def test_signup_is_closed_by_default(anyone):
    refused(anyone.post("accounts/", **CREDENTIALS), 403, "signup_closed")
    assert not Account.objects.exists()


def test_signup_gives_a_key_with_no_special_rights(anyone, open_signup):
    me = anyone.using(ok(anyone.post("accounts/", **CREDENTIALS), 201)["key"])
    ok(me.post("players/", name="mine"), 201)
    refused(me.post("tournaments/"), 403, "forbidden")


def test_a_username_is_taken_in_any_letter_case(anyone, open_signup):
    ok(anyone.post("accounts/", **CREDENTIALS), 201)
    refused(anyone.post("accounts/", **CREDENTIALS | {"username": "NEWCOMER"}), 409, "name_taken")


@pytest.mark.parametrize(
    ("field", "value"), [("password", "short"), ("username", "two words"), ("is_superuser", True)]
)
def test_signup_names_the_field_at_fault(anyone, open_signup, field, value):
    problem = refused(anyone.post("accounts/", **CREDENTIALS | {field: value}), 400, "invalid")
    assert list(problem["errors"]) == [field]


def test_a_password_buys_another_key(anyone):
    create_account(**CREDENTIALS)
    new = ok(anyone.post("keys/", **CREDENTIALS | {"username": "newcomer"}), 201)
    listed = ok(anyone.using(new["key"]).get("keys/"))["results"]
    assert len(listed) == 2
    assert new["key"].startswith(listed[0]["prefix"])
    assert "key" not in listed[0]


@pytest.mark.parametrize("username", ["Newcomer", "nobody", "passwordless"])
def test_a_wrong_password_buys_nothing(anyone, username):
    create_account(**CREDENTIALS)
    create_account("passwordless")
    refused(anyone.post("keys/", username=username, password="guess"), 401, "bad_credentials")


def test_keys_are_stored_hashed(owner):
    assert owner.key not in str(list(Key.objects.values()))


def test_a_revoked_key_stops_working(owner):
    (key,) = ok(owner.get("keys/"))["results"]
    assert owner.delete(f"keys/{key['id']}/").status_code == 204
    response = owner.get("games/")
    refused(response, 401, "bad_key")
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_the_keys_of_a_deactivated_account_stop_working(owner):
    Account.objects.update(is_active=False)
    refused(owner.north.get("turns/"), 401, "bad_key")


def test_others_can_neither_list_nor_revoke_a_key(owner, rival):
    (key,) = ok(owner.get("keys/"))["results"]
    assert ok(rival.get("keys/", account="owner"))["results"] == []
    assert ok(rival.get("keys/", player="north"))["results"] == []
    refused(rival.delete(f"keys/{key['id']}/"), 404, "not_found")


def test_an_admin_can_revoke_a_key_but_not_obtain_one(owner, admin):
    refused(admin.post("players/north/key/"), 403, "forbidden")
    (key,) = ok(admin.get("keys/", player="north"))["results"]
    assert admin.delete(f"keys/{key['id']}/").status_code == 204
    refused(owner.north.get("turns/"), 401, "bad_key")


def test_a_player_key_only_plays(admin):
    player = admin.new_player("mine")
    match = admin.new_match("mine", "greedy")
    for response in [
        player.get("keys/"),
        player.delete("keys/1/"),
        player.post("players/", name="other"),
        player.patch("players/mine/", invitable=True),
        player.post("players/mine/key/"),
        player.post("matches/", game="lama", players=["mine", "greedy"]),
        player.post(f"matches/{match['id']}/cancel/"),
        player.post("tournaments/"),
    ]:
        assert "only plays as mine" in refused(response, 403, "forbidden")["detail"]


def test_writing_needs_a_key(anyone):
    refused(anyone.post("players/", name="mine"), 401, "not_authenticated")


def test_a_browser_session_works_but_only_with_its_csrf_token(owner):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(Account.objects.get(username="owner"))
    browser.cookies["csrftoken"] = token = "t" * 32

    def post(**headers):
        return browser.post("/api/v1/players/", {"name": "x"}, "application/json", headers=headers)

    assert "CSRF" in refused(post(), 403, "forbidden")["detail"]
    assert ok(post(x_csrftoken=token), 201)["owner"] == "owner"
