"""A form that is sent twice is carried out once."""

import re
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from config import resending
from config.models import SentForm
from games.models import Match
from games.rules import GAMES
from players.models import Account, Key, Player
from tests.dashboard.browsing import NEW_TOURNAMENT, at
from tests.dashboard.test_tournaments import filled_in
from tests.pages.reading import Page, opened
from tests.support.api import ok
from tests.tournaments.cups import new_cup
from tournaments.models import Tournament

PLAY = {"player": "north", "seat_1": "greedy"}
PLAY |= {f"option_{option.name}": option.default for option in GAMES["lama"].options}


def test_one_match_for_each_showing_of_the_page(browsing, owner):
    client = browsing("owner", enforce_csrf_checks=True)
    send = opened(client, "/games/lama/play/")

    assert send(**PLAY).url == send(**PLAY).url == f"/matches/{Match.objects.get().pk}/"

    opened(client, "/games/lama/play/")(**PLAY)
    assert Match.objects.count() == 2


def test_one_tournament(browsing, organiser):
    send = opened(browsing("organiser"), NEW_TOURNAMENT)
    assert send(**filled_in()).url == send(**filled_in()).url == at(Tournament.objects.get())


def test_a_new_key_is_shown_again_but_is_not_stored_or_shown_after_the_session(
    browsing, owner, anyone
):
    client = browsing("owner")
    send = opened(client, "/account/")

    first, second = (re.search(r"kb_[\w-]{43}", send(name="west").text)[0] for _ in range(2))

    assert first == second
    ok(anyone.using(first).get("turns/"))
    assert first.encode() not in bytes(SentForm.objects.get().answer)
    Session.objects.all().delete()
    assert first not in send(name="west").text


def test_a_sign_up_whose_first_answer_was_lost_or_seen_signs_in(browsing):
    client = browsing(enforce_csrf_checks=True)
    send = opened(client, "/sign-up/")
    unaware = Client(enforce_csrf_checks=True)
    unaware.cookies.load({"csrftoken": client.cookies["csrftoken"].value})
    fields = {"username": "ada", "password": "long enough", "again": "long enough"}

    for browser in (client, client, unaware):
        assert send(by=browser, **fields).status_code == 302
        assert browser.get("/account/").status_code == 200
    assert Account.objects.count() == 1


def test_a_form_with_errors_can_be_sent_again(browsing, owner, rival):
    send = opened(browsing("owner"), "/account/")
    assert "already a player" in Page(send(name="east")).text
    Key.objects.filter(player__name="east").delete()
    Player.objects.filter(name="east").delete()
    assert "The key of east" in Page(send(name="east")).text


def test_only_the_latest_form_from_a_page_is_a_repeat(browsing, organiser):
    cup = new_cup(organiser, "greedy", "random")
    send = opened(browsing("organiser"), at(cup))
    for button in ("pause", "resume", "pause"):
        send(at(cup, button))
    assert organiser.tournament(cup)["status"] == "paused"


def test_a_form_that_got_no_answer_is_not_carried_out_blindly(browsing, owner):
    send = opened(browsing("owner"), "/games/lama/play/")
    send(**PLAY)
    SentForm.objects.update(answer=None, at=timezone.now() - timedelta(minutes=1))

    assert "to see whether it took effect" in Page(send(**PLAY), 503).text
    assert Match.objects.count() == 1

    SentForm.objects.update(at=timezone.now() - resending.KEPT_FOR)
    resending.forget_old()
    assert not SentForm.objects.exists()
