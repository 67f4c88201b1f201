"""What must hold on every page."""

import re
import uuid

import pytest
from django.contrib.staticfiles import finders
from django.core.cache import caches
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from games.models import Match, Seat
from players.common.rates import Rate
from tests.pages.reading import MARKUP, Page, read
from tournaments.models import Tournament


def test_markup_stays_text(world, browsing):
    client = browsing("owner")
    pages = {path: read(client, path) for path in world.paths}

    assert [path for path, page in pages.items() if "<blink" in page.html] == []
    showing_it = {path for path, page in pages.items() if MARKUP in page.text}
    assert showing_it >= {"/", "/account/", "/players/greedy/", *world.paths[-9:]}


@pytest.mark.slow
def test_every_form_carries_a_csrf_token_and_is_refused_without_it(world, browsing):
    actions = set()
    for username in ("owner", "rival"):
        client = browsing(username, enforce_csrf_checks=True)
        for path in world.paths:
            for form in (each for each in read(client, path).forms if each["method"] == "post"):
                assert form["fields"]["csrfmiddlewaretoken"], path
                actions |= {action or path for action in form["actions"]}

    assert {"sign-in", "sign-out", "play", "join", "resign", "cancel", "keys", "key"} <= {
        action.split("/")[-2] for action in actions
    }
    for action in actions:
        assert "The form has expired" in Page(client.post(action), 403).text


@pytest.mark.slow
def test_no_caller_is_shown_a_sealed_seed(world, browsing):
    seeds = [
        *Match.objects.filter(sealed=True).values_list("seed", flat=True),
        *Tournament.objects.filter(ended_at=None).values_list("seed", flat=True),
    ]
    assert len(seeds) >= 5

    for username in (None, "owner", "organiser", "admin"):
        client = browsing(username)
        for path in world.paths:
            html = read(client, path).html
            assert not any(seed in html for seed in seeds), (username, path)


def test_pages_load_only_our_own_files_and_run_no_inline_code(world, browsing):
    client = browsing("owner")
    for path in world.paths:
        for tag, attributes in read(client, path).elements:
            assert not any(re.fullmatch("on.*|style", name) for name in attributes), path
            if tag in ("script", "link", "img"):
                address = attributes.get("src") or attributes["href"]
                assert finders.find(address.removeprefix("/static/")), address


@pytest.mark.slow
def test_as_many_queries_with_1000_matches_as_with_10(world, browsing):
    client = browsing("owner")
    cup = world.cups[0]["id"]

    def queries_with(total):
        caches["template_fragments"].clear()
        copy_match(Match.objects.filter(tournament_id=cup).first(), total)
        counts = {}
        for path in world.paths:
            with CaptureQueriesContext(connection) as queries:
                read(client, path)
            counts[path] = len(queries)
        return counts

    spare = Match.objects.filter(tournament_id__in=[other["id"] for other in world.cups[1:3]])
    spare.delete()
    assert queries_with(10) == queries_with(1000)


def copy_match(match, total):
    fields = Match.objects.values().get(pk=match.pk)
    missing = total - Match.objects.count()
    copies = [Match(**fields | {"id": uuid.uuid4()}) for _ in range(missing)]
    Match.objects.bulk_create(copies)
    Seat.objects.bulk_create(
        Seat(match=copy, number=number, player=player, listed_at=copy.created_at)
        for copy in copies
        for number, player in enumerate(match.players)
    )
    assert Match.objects.count() == total


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere/",
        "/players/nobody/",
        f"/matches/{uuid.UUID(int=0)}/",
        f"/tournaments/{uuid.UUID(int=0)}/",
    ],
)
def test_what_does_not_exist_gets_our_404_page(browsing, path):
    assert "There is no page at this address." in Page(browsing().get(path), 404).text


@pytest.mark.parametrize(("status", "words"), [(403, "Not allowed"), (500, "The server failed")])
def test_error_pages_need_neither_a_request_nor_the_database(status, words):
    assert words in render_to_string(f"{status}.html")


def test_a_refusal_does_not_ask_somebody_who_is_signed_in_to_sign_in(world, browsing, monkeypatch):
    client = browsing("owner")
    monkeypatch.setattr("config.middleware.request_rate", lambda *_: Rate("pages", "", 0, 60))

    page = Page(client.get("/", headers={"Accept": "text/html"}), 429)

    assert "Try again in" in page.text
    assert "Sign in" not in page.text
