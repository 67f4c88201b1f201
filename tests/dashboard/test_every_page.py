"""What holds on every page: no secret, no markup from a user, and a fixed number of queries."""

import html
import re
import traceback
import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import BotFault, Match, Seat
from players.models import Account, Key, Player
from tests.dashboard.browsing import add_fault, at, every_page, listing, park, read, source
from tests.support.work import let_time_pass, work
from tests.tournaments.cups import control, new_cup
from tournaments.models import Tournament

MARKUP = "<img src=x onerror=alert(1)>{0}"


@pytest.fixture
def cup(organiser):
    """Running, with a forced move in each of its two live matches."""
    organiser.new_player("remote", display_name=MARKUP)
    organiser.new_player("hosted", bot="greedy")
    cup = new_cup(organiser, "remote", "hosted", name=MARKUP)
    work()
    let_time_pass(31)
    work()
    return cup


def traceback_quoting(text):
    try:
        raise ValueError(f"Failing row contains:\n{text}")
    except ValueError:
        return traceback.format_exc()


def test_no_live_hand_sealed_seed_or_credential_shows(as_admin, organiser, cup):
    matches = list(Match.objects.all())
    add_fault("hosted", f"It choked on {matches[0].snapshot}")
    job = park(traceback_quoting(matches[0].seed))
    secrets = [
        "hands",
        organiser.key,
        Tournament.objects.get().seed,
        *(match.seed for match in matches),
        *Key.objects.values_list("digest", flat=True),
        *Account.objects.values_list("password", flat=True),
    ]
    for path in every_page():
        page = html.unescape(source(as_admin, path))
        assert [secret for secret in secrets if secret in page] == [], path
    assert "<dd>ValueError</dd>" in source(as_admin, at(job))

    control(organiser, cup, "cancel")
    assert matches[0].seed in source(as_admin, at(matches[0]))
    assert Tournament.objects.get().seed in source(as_admin, at(cup))
    assert "It choked on" in source(as_admin, "/admin/")


def test_an_organiser_does_not_read_the_errors_of_other_peoples_bots(
    as_organiser, organiser, owner
):
    owner.new_player("guest", bot="random", invitable=True)
    new_cup(organiser, "guest", "greedy")
    work()
    fault = add_fault("guest", "A line of its source")
    for path in ("/admin/", listing(BotFault), at(fault)):
        assert "Only the bot's owner and admins can read why." in read(as_organiser, path)


@pytest.mark.parametrize(
    ("model", "lookup"),
    [
        (Match, "seed__startswith"),
        (Match, "snapshot__contains"),
        (Tournament, "seed__gt"),
        (BotFault, "reason__contains"),
        (BotFault, "match__seed__gt"),
        (Account, "password__startswith"),
        (Key, "digest__startswith"),
    ],
)
def test_a_list_cannot_be_filtered_by_a_secret(as_admin, model, lookup):
    assert as_admin.get(listing(model), {lookup: "a"}).status_code == 400


def test_markup_in_names_stays_text(as_admin, cup):
    Match.objects.filter(pk=add_fault("hosted", MARKUP).match_id).update(
        status="cancelled", sealed=False, mover=None, to_move=None, deadline=None
    )
    park(MARKUP, target=MARKUP)
    remote = Player.objects.get(name="remote")
    paths = [*every_page(), at(remote), at(cup, "cancel"), at(cup, "disqualify/remote")]
    pages = {path: source(as_admin, path) for path in paths}
    pages["message"] = as_admin.post(at(cup, "pause"), follow=True).text
    assert [path for path, page in pages.items() if "<img src=x" in page] == []
    for path in ("/admin/", at(cup), at(remote), at(cup, "cancel"), listing(Match), "message"):
        assert html.escape(MARKUP) in pages[path]


def copy_matches_until(total):
    original, copies, seats = Match.objects.with_players().first(), [], []
    fields = Match.objects.filter(pk=original.pk).values().get()
    for _ in range(total - Match.objects.count()):
        copies.append(copy := Match(**fields | {"id": uuid.uuid4()}))
        seats += [Seat(match=copy, number=n, player=p) for n, p in enumerate(original.players)]
    Match.objects.bulk_create(copies)
    Seat.objects.bulk_create(seats)
    BotFault.objects.bulk_create(
        BotFault(match=copy, player=original.players[0], seat=0, turn=0) for copy in copies
    )


@pytest.mark.slow
def test_a_thousand_matches_take_no_more_queries_than_ten(as_admin, cup):
    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            source(as_admin, path)
        return len(captured)

    copy_matches_until(10)
    few = {path: queries(path) for path in every_page()}
    copy_matches_until(1000)
    assert {path: queries(path) for path in few} == few


def test_no_breadcrumb_is_an_id_and_every_time_has_one_format(as_admin, cup):
    add_fault("hosted", "It raised."), park("It died.", target=str(uuid.uuid4()))
    for path in every_page():
        page = source(as_admin, path)
        crumbs = re.sub("<[^>]*>", "", re.search(r"(?s)<h1.*?</h1>", page)[0])
        assert not re.search("[0-9a-f]{8}-[0-9a-f]{4}", crumbs), path
        words = re.sub(r"(?s)<(local-time|script|style).*?</\1>|<[^>]*>", "", page)
        assert not re.search(r"\d:\d\d|[ap]\.m\.", words), path
