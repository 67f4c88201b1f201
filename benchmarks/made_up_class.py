"""Stores competitions whose results are made up, and times their refits. It prints JSON.

python -m benchmarks.made_up_class VERSIONS MEMBERS...
"""

import json
import os
import sys
import tracemalloc
from functools import partial
from random import Random
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from django.db import transaction
from django.test import Client

from benchmarks.figures import milliseconds
from players.models import Account, Player, PlayerKind, Version, VersionStatus
from tournaments.models import Competition, Entry, PairResult
from tournaments.services.competitions import ratings
from tournaments.services.competitions.organising import create_competition

OPPONENTS, MEETINGS = 50, 24
"""For each version: about what the ladder gives one."""


@transaction.atomic
def made_up(members: int, versions: int) -> Competition:
    admin = Account.objects.get(username="admin")
    competition = create_competition(admin, name="Made up", game="lama", seats=2)
    ladder, rng = competition.ladder, Random(members)
    entries = [Entry(tournament=ladder, player=bot) for bot in Player.objects.filter(owner=None)]
    for name in (f"s{members}-{number}" for number in range(members)):
        account = Account.objects.create(username=name)
        player = account.players.create(name=name, kind=PlayerKind.UPLOADED, version=versions)
        team = competition.teams.create(player=player)
        team.members.create(competition=competition, account=account)
        for number in range(1, versions + 1):
            fields = {"player": player, "fingerprint": str(number)}
            version = Version.objects.create(
                number=number, author=account, size=0, status="ready", **fields
            )
            team.submissions.create(
                version=version,
                first_at=version.created_at,
                at=version.created_at,
                in_time_at=version.created_at,
                status=VersionStatus.READY,
            )
            entries.append(Entry(tournament=ladder, version=number, **fields))
    Entry.objects.bulk_create(entries)
    odds = [rng.lognormvariate(0, 0.5) for _ in entries]
    PairResult.objects.bulk_create(
        PairResult(ladder=ladder, first=first, second=second, ahead=ahead, behind=MEETINGS - ahead)
        for second in range(len(entries))
        for first in rng.sample(range(second), min(second, OPPONENTS))
        for ahead in [round(MEETINGS * odds[first] / (odds[first] + odds[second]))]
    )
    return competition


def figures(competitions: list[Competition]) -> list[dict[str, object]]:
    refits = [partial(ratings.refit, each.pk) for each in competitions]
    times = zip(*([milliseconds(refit) for refit in refits] for _ in range(7)), strict=True)
    found = []
    for competition, refit, ms in zip(competitions, refits, times, strict=True):
        tracemalloc.start()
        refit()
        megabytes = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        (client := Client()).force_login(competition.members.latest("pk").account)
        session = client.session.session_key
        found.append(
            {"id": str(competition.pk), "ms": median(ms), "mb": megabytes, "session": session}
        )
    return found


if __name__ == "__main__":
    versions, *sizes = map(int, sys.argv[1:])
    print(json.dumps(figures([made_up(members, versions) for members in sizes])))
