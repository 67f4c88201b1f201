"""Copies one of a ladder's matches until the ladder has a given number.

python -m benchmarks.made_up_matches COMPETITION MATCHES
"""

import os
import sys
from uuid import uuid4

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from django.db import transaction

from games.models import Match, Seat
from players.common.statements import insert_rows

AT_ONCE = 2000


def fill(competition: str, total: int) -> None:
    matches = Match.objects.filter(tournament_id=competition)
    original = matches.earliest("created_at")
    fields, seats = matches.values().get(pk=original.pk), list(original.seats.values())
    while (missing := total - matches.count()) > 0:
        copies = [Match(**fields | {"id": uuid4()}) for _ in range(min(missing, AT_ONCE))]
        with transaction.atomic():
            insert_rows(copies)
            insert_rows([Seat(**seat | {"match_id": c.pk}) for c in copies for seat in seats])


if __name__ == "__main__":
    fill(sys.argv[1], int(sys.argv[2]))
