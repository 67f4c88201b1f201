"""Gives the server in the environment a thousand seeks of online players, or takes them away."""

import json
import sys
from datetime import timedelta
from functools import partial

import django

django.setup()

from django.db import transaction
from django.utils import timezone

from benchmarks.figures import milliseconds
from games.models import Match, Seek
from games.services import interventions, pairing
from games.services.matches import pin_game
from players.common.statements import lock_rows
from players.models import Account, Player

SEEKS, RUNS = 1000, 5


def start() -> list[float]:
    """The seeks have room for many matches, so that every run starts as many as it may."""
    names = [f"seeker-{number}" for number in range(SEEKS)]
    if not Player.objects.filter(name=names[0]).exists():
        accounts = Account.objects.bulk_create(Account(username=name) for name in names)
        Player.objects.bulk_create(Player(name=each.username, owner=each) for each in accounts)
    players = Player.objects.filter(name__in=names)
    players.update(polled_at=timezone.now() + timedelta(hours=1))
    seeks = [
        Seek(player=player, game="lama", options={}, seats=2, move_seconds=3600, at_once=16)
        for player in players
    ]
    for seek in seeks:
        pin_game(seek, seek.seats, seats_field="seats")
    Seek.objects.bulk_create(seeks)
    return [milliseconds(partial(pairing.pair_seeks, "all", None)) for _ in range(RUNS)]


def stop() -> None:
    with transaction.atomic():
        lock_rows(Seek.objects.all())
        Seek.objects.all().delete()
    with transaction.atomic():
        interventions.cancel(Match.objects.filter(creator=None))


if __name__ == "__main__":
    if sys.argv[1] == "start":
        print(json.dumps(start()))
    else:
        stop()
