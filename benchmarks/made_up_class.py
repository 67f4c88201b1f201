"""Stores competitions whose results are made up, and times their refits. It prints JSON.

The bots are real, so any worker that is running goes on with the ladders.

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

from benchmarks.competition import bot
from benchmarks.figures import milliseconds
from games.bots.process.uploads import digests_of
from games.services import uploads
from players.models import Account, Player, PlayerKind, VersionStatus
from tournaments.models import Competition, Entry, PairResult
from tournaments.services.competitions import ratings
from tournaments.services.competitions.organising import create_competition
from tournaments.services.queueing import request_advance

OPPONENTS, MEETINGS = 50, 24
"""For each version: about what the ladder gives one."""
MEETINGS_OF_NEWEST = 8
"""A member's newest version has fewer, so the ladder has much left to play."""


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
            code = bot(len(entries)).encode()
            file = uploads.ValidatedUpload("bot.py", code, digests_of("bot.py", code))
            version = uploads.store(account, player, file, status=VersionStatus.READY)
            team.submissions.create(
                version=version,
                first_at=version.created_at,
                at=version.created_at,
                in_time_at=version.created_at,
                status=VersionStatus.READY,
            )
            fields = {"player": player, "version": number, "fingerprint": version.fingerprint}
            entries.append(Entry(tournament=ladder, **fields))
    Entry.objects.bulk_create(entries)
    odds = [rng.lognormvariate(0, 0.5) for _ in entries]
    counts = [MEETINGS_OF_NEWEST if each.version == versions else MEETINGS for each in entries]
    PairResult.objects.bulk_create(
        PairResult(ladder=ladder, first=first, second=second, ahead=ahead, behind=meetings - ahead)
        for second in range(len(entries))
        for first in rng.sample(range(second), min(second, OPPONENTS))
        for meetings in [min(counts[first], counts[second])]
        for ahead in [round(meetings * odds[first] / (odds[first] + odds[second]))]
    )
    return competition


def signed_in(account: Account) -> str | None:
    (client := Client()).force_login(account)
    return client.session.session_key


def figures(competitions: list[Competition]) -> list[dict[str, object]]:
    refits = [partial(ratings.refit, each.pk) for each in competitions]
    times = zip(*([milliseconds(refit) for refit in refits] for _ in range(7)), strict=True)
    found = []
    for competition, refit, ms in zip(competitions, refits, times, strict=True):
        tracemalloc.start()
        refit()
        megabytes = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        sessions = [signed_in(member.account) for member in competition.members.all()]
        found.append(
            {"id": str(competition.pk), "ms": median(ms), "mb": megabytes, "sessions": sessions}
        )
        request_advance(competition.pk)
    return found


if __name__ == "__main__":
    versions, *sizes = map(int, sys.argv[1:])
    print(json.dumps(figures([made_up(members, versions) for members in sizes])))
