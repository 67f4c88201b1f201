from types import SimpleNamespace

import pytest
from django.test import Client

from players.models import Account, Player
from tests.pages.reading import MARKUP
from tests.support.api import ok
from tests.support.work import work

SHORT = {"round_limit": 1}


@pytest.fixture
def browsing(db):
    """Makes a client with a session for that username, or for None a visitor's."""

    def browsing(username=None, **options):
        client = Client(**options)
        if username:
            client.force_login(Account.objects.get(username=username))
        return client

    return browsing


@pytest.fixture
def world(owner, rival, organiser, admin):
    """Something of every kind, with markup in all free text, and the path of every page."""
    ok(owner.post("players/", name="hosted", bot="greedy"), 201)
    bots = ("greedy", "careful", "random")
    cups = [
        organiser.new_tournament(*bots, name=MARKUP, options=SHORT, **fields)
        for fields in (
            {"format": "swiss", "rated": True},
            {"format": "knockout", "seed": MARKUP},
            {"format": "gauntlet", "rotations": 2},
            {"start": False},
        )
    ]
    ok(owner.patch("players/south/", invitable=True))
    cups.append(organiser.new_tournament("south", "greedy", name=MARKUP))
    matches = SimpleNamespace(
        running=owner.new_match("north", "greedy"),
        waiting=owner.new_match("north", None),
        finished=owner.new_match("hosted", "greedy", options=SHORT, seed=MARKUP),
    )
    work()
    Player.objects.update(display_name=MARKUP)
    paths = [
        *("/", "/sign-in/", "/sign-up/", "/account/", "/matches/", "/tournaments/"),
        *("/players/", "/players/greedy/series/"),
        *(
            "/guide/",
            "/games/lama/leaderboard/",
            "/account/password/",
            "/account/players/north/key/",
        ),
        *("/games/lama/rules/", "/games/idiot/rules/", "/games/lama/play/"),
        *("/players/north/", "/players/greedy/", "/players/greedy/matches/"),
        *(f"/matches/{match['id']}/" for match in vars(matches).values()),
        *(f"/tournaments/{cup['id']}/" for cup in cups),
        f"/tournaments/{cups[0]['id']}/matches/",
    ]
    return SimpleNamespace(paths=paths, cups=cups, matches=matches)


@pytest.fixture(autouse=True)
def open_signup(settings):
    settings.OPEN_SIGNUP = True
