"""Pairing step by step, in the test's own process."""

from datetime import timedelta

from django.db.models import F

from games.models import Seek
from games.services import pairing
from players.services import presence
from tests.support.api import ok
from tests.support.work import work
from tournaments.services import ratings


def poll(*players):
    for player in players:
        ok(player.get("turns/"))
    presence.save()


def seek(player, **fields):
    """Seek, and come online."""
    made = ok(player.post("seeks/", **{"game": "lama", "seats": 2} | fields), 201)
    poll(player)
    return made


def pair(after=0):
    """Run the jobs, when the seeks have waited this many seconds longer."""
    pairing.sweep()
    work()
    if after:
        Seek.objects.update(waiting_since=F("waiting_since") - timedelta(seconds=after))
        pairing.sweep()
    ratings.sweep()
    work()


def running(api):
    return api.matches(status="running")


def tables(api):
    return sorted(sorted(match["players"]) for match in running(api))


def resign(player, api):
    """The player loses its running matches."""
    for match in running(api):
        player.post(f"matches/{match['id']}/resign/")
