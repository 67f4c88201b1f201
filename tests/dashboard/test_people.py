import pytest

from players.common.refusals import Forbidden
from players.models import Account, Key, Player
from players.services.administration import Role, set_role
from tests.dashboard.browsing import at, listing, press, read, signed_in
from tests.support.api import ok, refused

NEW_ACCOUNT = f"{listing(Account)}add/"
FIELDS = {"username": "newcomer", "password": "correct horse", "role": "organiser"}


def stored(username):
    return Account.objects.get(username=username)


def test_a_new_account_has_its_role_and_password_and_no_key(as_admin):
    assert press(as_admin, NEW_ACCOUNT, **FIELDS) == "success: Created the account newcomer."
    account = stored("newcomer")
    assert account.role == Role.ORGANISER
    assert account.check_password("correct horse")
    assert not account.keys.exists()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"username": "OWNER"}, "There is already an account named"),
        ({"username": "two words"}, "Use up to 150 letters"),
        ({"password": "short"}, "This password is too short"),
    ],
)
def test_a_bad_account_is_refused(as_admin, owner, fields, words):
    before = list(Account.objects.order_by("pk").values())
    assert words in as_admin.post(NEW_ACCOUNT, FIELDS | fields).text
    assert list(Account.objects.order_by("pk").values()) == before


def test_a_role_takes_effect_at_once(as_admin, owner):
    client = signed_in("owner")
    for role, statuses in (("admin", [200, 200]), ("organiser", [200, 403]), ("member", [302] * 2)):
        press(as_admin, at(stored("owner"), "set-role"), role=role)
        assert [client.get(path).status_code for path in ("/admin/", NEW_ACCOUNT)] == statuses
    assert press(as_admin, at(stored("owner"), "set-role"), role="king").startswith("error: Role")


def test_deactivating_stops_every_key_until_it_is_undone(as_admin, owner):
    assert "Deactivate owner?" in read(as_admin, at(stored("owner"), "deactivate"))
    press(as_admin, at(stored("owner"), "deactivate"))
    for api in (owner, owner.north):
        refused(api.get("turns/"), 401, "bad_key")
    press(as_admin, at(stored("owner"), "activate"))
    ok(owner.north.get("turns/"))


def test_the_server_is_never_left_without_an_admin(as_admin, account):
    assert press(as_admin, at(stored("admin"), "deactivate")).startswith("error")
    assert press(as_admin, at(stored("admin"), "set-role"), role="member").startswith("error")
    account("second", admin=True)
    first, second = stored("admin"), stored("second")
    set_role(first, second.pk, Role.MEMBER)
    with pytest.raises(Forbidden):
        set_role(second, first.pk, Role.MEMBER)  # its request was already under way


def test_an_admin_cannot_set_an_existing_password(as_admin, owner):
    before = stored("owner").password
    for view in ("change", "password", "set-role"):
        as_admin.post(at(stored("owner"), view), FIELDS | {"password1": "x", "password2": "x"})
    assert stored("owner").password == before


def test_revoking_a_key_asks_first(as_admin, owner):
    revoke = at(Key.objects.get(player__name="north"), "revoke")
    assert "This is the key of north." in read(as_admin, revoke)
    ok(owner.north.get("turns/"))
    assert press(as_admin, revoke).startswith("success")
    refused(owner.north.get("turns/"), 401, "bad_key")
    ok(owner.south.get("turns/"))


def test_an_admin_edits_a_player_but_cannot_consent_for_its_owner(as_admin, owner):
    save = at(Player.objects.get(name="north"), "save-profile")
    assert press(as_admin, save, display_name="North", max_matches=3) == "success: Saved north."
    assert "Only the owner" in press(as_admin, save, max_matches=4, invitable="on")
    assert press(as_admin, save, max_matches=0).startswith("error: Tournament matches at once")
    north = Player.objects.get(name="north")
    assert (north.display_name, north.max_matches, north.invitable) == ("North", 3, False)


def test_what_an_admin_does_to_an_account_is_logged(as_admin, owner):
    account, key = Account.objects.get(username="owner"), Key.objects.get(player__name="north")
    press(as_admin, at(account, "set-role"), role="organiser")
    press(as_admin, at(key.player, "save-profile"), max_matches=3)
    press(as_admin, at(key, "revoke"))
    press(as_admin, at(account, "deactivate"))

    assert list(account.log.order_by("pk").values_list("actor__username", "action", "detail")) == [
        (None, "create", "Member"),
        ("admin", "set_role", "Organiser"),
        ("admin", "edit_player", "north"),
        ("admin", "revoke_key", str(key)),
        ("admin", "deactivate", ""),
    ]
    assert "Deactivate by admin" in read(as_admin, at(account))
