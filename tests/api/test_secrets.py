"""Every route, for every kind of caller, answers the same whatever the cards that it cannot see."""

import re
from contextlib import contextmanager

import pytest
from django.db import transaction
from django.urls import get_resolver

from games.engine.snapshot import snapshot
from games.models import Match
from games.rules import GAMES
from players.models import Account, Key
from tests.support.api import ok
from tests.support.work import work

TIMES = re.compile(r'"(seconds_left|\w+_at|deadline|key|prefix)": ?("[^"]*"|[\d.]+)')


@pytest.fixture
def table(account, owner, rival, admin, anyone, request):
    """A live match of `north`, `east` and a hosted player, in which `north` has moved."""
    creator = account("creator", organiser=True)
    creator.new_player("hosted", bot="greedy")
    cup = creator.new_tournament("greedy", "random", start=False)
    match = creator.new_match(None, None, "hosted", game=request.param)
    ok(owner.post(f"matches/{match['id']}/join/", player="north"))
    ok(rival.post(f"matches/{match['id']}/join/", player="east"))
    move = owner.match(match)["legal_moves"][-1]
    ok(owner.move(match, move))
    work()
    callers = {
        "spectator": (anyone, None),
        "creator, who owns the hosted seat": (creator, None),
        "admin": (admin, None),
        "another player of a seat's owner": (owner.south, None),
        "seat that moved": (owner.north, 0),
        "opponent by its player key": (rival.east, 1),
        "opponent by its account key": (rival, 1),
    }
    return match, cup, move, callers


def requests_on(match, cup, move):
    """Each method of each route under /api/v1/, aimed at this match wherever it can be."""
    echo = {"turn": 0, "move": move}
    bodies = {
        "moves/": [{"moves": [{"match": match["id"], **echo}]}],
        "matches/<uuid:id>/moves/": [echo, {"turn": 0, "move": "?"}, {"turn": 1, "move": "?"}],
        "matches/<uuid:id>/join/": [{"player": "greedy"}],
    }
    apps = [app for app in get_resolver().url_patterns if str(app.pattern) == "api/v1/"]
    for route in (route for app in apps for route in app.url_patterns):
        pattern = str(route.pattern)
        values = {"uuid:id": (cup if pattern.startswith("tournaments") else match)["id"]}
        values |= {"slug:game": match["game"], "int:id": str(Key.objects.first().pk)}
        path = re.sub("<(.*?)>", lambda name, v=values: v.get(name[1], "hosted"), pattern)
        for method in route.callback.cls().allowed_methods:
            if method == "GET":
                seats = range(3) if pattern == "matches/<uuid:id>/" else []
                for query in [{}, *({"seat": seat} for seat in seats)]:
                    yield method, path, query, None
                if pattern == "turns/":
                    yield method, path, {"events": "true"}, None
            elif method not in ("HEAD", "OPTIONS"):
                for body in bodies.get(pattern, [{}]):
                    yield method, path, None, body
                    if pattern == "moves/":
                        yield method, path, {"wait": 1, "events": "true"}, body


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def answers(client, requests):
    """Each from the same starting point. Also whether the request ended what it was aimed at."""
    for request in requests:
        with undone():
            response = client.request(*request)
            text = TIMES.sub("", response.getvalue().decode(errors="backslashreplace"))
            yield request, response.status_code, text, Match.objects.filter(sealed=True).exists()


def disguise(match, seat):
    """Turn every card that `seat` cannot see into another one."""
    stored = Match.objects.get(pk=match["id"])
    referee = stored.referee
    state, cards = referee.state, referee.game.notation.cards
    hidden = [hand for other, hand in enumerate(state.hands) if other != seat]
    for zone in [*hidden, state.stock, *getattr(state, "face_down", [])]:
        zone[:] = [cards[cards.index(card) - 2] for card in zone]
    Match.objects.filter(pk=stored.pk).update(snapshot=snapshot(referee))


@pytest.mark.slow
@pytest.mark.parametrize("table", GAMES, indirect=True)
def test_no_route_gives_away_a_hidden_card_or_a_sealed_seed(table):
    match, cup, move, callers = table
    requests = list(requests_on(match, cup, move))
    assert len(requests) > 30
    seed = Match.objects.get().seed
    for caller, (client, seat) in callers.items():
        with_real_cards = list(answers(client, requests))
        with undone():
            disguise(match, seat)
            with_other_cards = list(answers(client, requests))
        for real, other in zip(with_real_cards, with_other_cards, strict=True):
            request, status, text, still_sealed = real
            assert status < 500, (caller, request)
            if still_sealed and not request[1].endswith("resign/"):  # which plays a card
                assert real == other, caller
            assert seed not in text or not still_sealed, (caller, request)


@pytest.mark.parametrize("table", GAMES, indirect=True)
def test_the_disguise_is_one_that_a_leak_would_show(table):
    match, _cup, _move, callers = table
    north, _seat = callers["seat that moved"]
    before = north.match(match)["view"]["hand"]
    disguise(match, seat=None)
    assert north.match(match)["view"]["hand"] != before


@pytest.mark.parametrize("table", GAMES, indirect=True)
def test_the_admin_site_shows_neither(table, client):
    stored = Match.objects.get()
    client.force_login(Account.objects.get(username="admin"))
    for path in ("/admin/games/match/", f"/admin/games/match/{stored.pk}/change/"):
        page = client.get(path).text
        assert str(stored.pk) in page
        assert stored.seed not in page
        assert "&quot;hands&quot;" not in page
