"""What a remote player needs to hear: where it is to move, and which matches have ended."""

from typing import NamedTuple

from django.db.models import F, QuerySet
from django.utils import timezone

from games.models import Absence, Ending, Match
from games.services import wakeups
from players.services.caller import Caller

MOST_AT_ONCE = 100


class News(NamedTuple):
    turns: list[Match]
    ended: list[Match]
    cursor: int


def topic_of(caller: Caller) -> str:
    if caller.player:
        return wakeups.player_topic(caller.player.pk)
    return wakeups.account_topic(caller.signed_in().pk)


def news_for(caller: Caller, since: int | None) -> News:
    _end_absences(caller)
    endings = Ending.objects.filter(account=caller.signed_in())
    if caller.player:
        endings = endings.filter(player=caller.player)
        to_move = Match.objects.filter(mover=caller.player)
    else:
        to_move = Match.objects.filter(mover__owner=caller.account, mover__bot="")
    ended, cursor = _ended_since(endings, since)
    by_urgency = to_move.order_by(F("deadline").asc(nulls_last=True), "expires_at")
    return News(list(by_urgency.with_players()[:MOST_AT_ONCE]), ended, cursor)


def _end_absences(caller: Caller) -> None:
    absent = Absence.objects.filter(player__owner=caller.signed_in(), returned_at=None)
    if caller.player:
        absent = absent.filter(player=caller.player)
    if absent.exists():  # so that an ordinary poll does not wait for SQLite's one writer
        absent.update(returned_at=timezone.now())


def _ended_since(endings: QuerySet[Ending], since: int | None) -> tuple[list[Match], int]:
    if since is None:
        return [], endings.order_by("pk").values_list("pk", flat=True).last() or 0
    newer = endings.filter(pk__gt=since).order_by("pk")
    match_ids = dict(newer.values_list("pk", "match")[:MOST_AT_ONCE])
    matches = Match.objects.filter(pk__in=match_ids.values()).with_players().order_by("ended_at")
    return list(matches), max(match_ids, default=since)
