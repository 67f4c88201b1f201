import pytest

from tests.support.api import ok, refused


def test_the_house_bots_are_on_every_server(anyone):
    players = ok(anyone.get("players/"))["results"]
    assert [(p["name"], p["kind"], p["owner"]) for p in players] == [
        (name, "hosted", None) for name in ("careful", "greedy", "learned", "random", "search")
    ]


def test_a_name_is_lower_cased_and_a_display_name_is_free_text(owner, anyone):
    ok(owner.post("players/", name="My-Bot", display_name="<b>Blåbær</b> 🦙"), 201)
    player = ok(anyone.get("players/MY-BOT/"))
    assert (player["name"], player["display_name"]) == ("my-bot", "<b>Blåbær</b> 🦙")
    assert (player["kind"], player["max_matches"]) == ("remote", 16)
    assert "key" not in player


@pytest.mark.parametrize("name", ["", "-dash", "two words", "å", "x" * 41, "a\nb", 7, None])
def test_a_bad_name_is_refused(owner, name):
    assert list(refused(owner.post("players/", name=name), 400, "invalid")["errors"]) == ["name"]


@pytest.mark.parametrize("name", ["north", "Greedy"])
def test_a_name_is_taken_once(owner, rival, name):
    refused(rival.post("players/", name=name), 409, "name_taken")


def test_a_hosted_player_has_pinned_parameters_and_no_key(owner, anyone):
    player = ok(owner.post("players/", name="mine", bot="Search"), 201)
    (search,) = [bot for bot in ok(anyone.get("games/lama/"))["bots"] if bot["name"] == "search"]
    default = search["params"]["properties"]["simulations"]["default"]
    assert (player["bot"], player["params"]["simulations"]) == ("search", default)
    assert player["key"] is None
    refused(owner.post("players/mine/key/"), 409, "hosted_player")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"bot": "clever"}, "bot: 'clever' does not name one bot"),
        ({"bot": "greedy", "params": {"depth": 2}}, "params: depth: Unknown name"),
        ({"bot": "search", "params": {"simulations": 10**9}}, "params: simulations: Must be"),
        ({"params": {"simulations": 5}}, "params: Only a hosted player"),
    ],
)
def test_a_bad_bot_is_refused(owner, fields, cause):
    assert cause in refused(owner.post("players/", name="x", **fields), 400, "invalid")["detail"]


@pytest.mark.parametrize("field", ["name", "bot", "params"])
def test_what_a_player_is_never_changes(owner, field):
    refused(owner.patch("players/north/", **{field: "greedy"}), 400, "invalid")


def test_an_owner_edits_the_profile(owner, anyone):
    ok(owner.patch("players/north/", invitable=True, max_matches=2))
    player = ok(anyone.get("players/north/"))
    assert (player["invitable"], player["max_matches"]) == (True, 2)


@pytest.mark.parametrize("name", ["north", "greedy"])
def test_others_do_not(owner, rival, name):
    refused(rival.patch(f"players/{name}/", display_name="mine"), 403, "forbidden")


def test_an_admin_edits_a_profile_but_cannot_consent_for_its_owner(owner, admin):
    assert ok(admin.patch("players/north/", display_name="tidied"))["display_name"] == "tidied"
    refused(admin.patch("players/north/", invitable=True), 403, "no_consent")


def test_a_new_player_key_replaces_the_old(owner):
    response = owner.post("players/north/key/")
    ok(owner.using(response.json()["key"]).get("turns/"))
    refused(owner.north.get("turns/"), 401, "bad_key")
