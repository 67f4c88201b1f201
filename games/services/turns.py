"""A remote player's news: the matches in which it is to move, and those that have ended."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from games.models import Absence, Ending, Match
from games.services import loading, wakeups
from players.common.statements import Slot, compiled_once
from players.models import PlayerKind
from players.services.caller import Caller

MOST_AT_ONCE = 100


class News(NamedTuple):
    turns: list[Match]
    ended: list[Match]
    cursor: int
    is_cut_short: bool = False
    """Whether there may be more turns or endings than one answer holds."""


def topic_of(caller: Caller) -> str:
    if caller.player:
        return wakeups.player_topic(caller.player.pk)
    return wakeups.account_topic(caller.signed_in().pk)


def topics_of_absent_players() -> list[str]:
    absent = Absence.objects.filter(returned_at=None).values_list("player", "player__owner")
    return [topic for who in absent for topic in wakeups.player_topics(*who)]


def news_for(caller: Caller, since: int | None, known: Mapping[UUID, int] | None = None) -> News:
    """`known` holds the positions that the caller already has, as the turn of each match."""
    who = (caller.signed_in().pk, caller.player.pk if caller.player else None)
    if absences := _absences(*who):  # read first, so that no poll waits for SQLite's one writer
        Absence.objects.filter(pk__in=[a.pk for a in absences]).update(returned_at=timezone.now())
    endings = [] if since is None else _endings_from(since, *who)
    newer = [ending for ending in endings if ending.pk != since][:MOST_AT_ONCE]
    ended = list(dict.fromkeys(ending.match for ending in newer))
    # Reset a cursor that matches no ending, as after a database restore, or it would skip new ones.
    last = newer or endings or (_latest_ending(*who) if since != 0 else [])
    cursor = last[-1].pk if last else 0
    unknown = [m for m in _to_move(*who) if m.turn != (known or {}).get(m.pk) and m.has_rules]
    wanted = {match.pk: match.turn for match in unknown[:MOST_AT_ONCE]}
    # A match that has changed between the two queries is left out. Its change has sent a wake-up.
    turns = most_urgent(m for m in loading.get_many(wanted) if m.turn == wanted[m.pk] and m.mover)
    is_cut_short = max(len(unknown), len(newer)) >= MOST_AT_ONCE
    return News(turns, loading.fill_seats(ended), cursor, is_cut_short)


def most_urgent(matches: Iterable[Match]) -> list[Match]:
    """Sort and limit these matches as `news_for` does."""
    by_urgency = sorted(
        matches, key=lambda m: (not m.deadline, not m.expires_at, m.deadline or m.expires_at or 0)
    )
    return by_urgency[:MOST_AT_ONCE]


@compiled_once
def _to_move(account: Slot, player: Slot | None) -> QuerySet[Match]:
    own = Q(mover=player) if player else Q(mover__owner=account, mover__kind=PlayerKind.REMOTE)
    by_urgency = (F("deadline").asc(nulls_last=True), F("expires_at").asc(nulls_last=True))
    return Match.objects.filter(own).order_by(*by_urgency).only("turn", "game", "game_version")


@compiled_once
def _absences(account: Slot, player: Slot | None) -> QuerySet[Absence]:
    own = Q(player=player) if player else Q(player__owner=account)
    return Absence.objects.filter(own, returned_at=None)


@compiled_once
def _latest_ending(account: Slot, player: Slot | None) -> QuerySet[Ending]:
    return _endings(account, player).order_by("-pk")[:1]


@compiled_once
def _endings_from(since: Slot, account: Slot, player: Slot | None) -> QuerySet[Ending]:
    newer = _endings(account, player).filter(pk__gte=since)
    return newer.select_related("match").order_by("pk")[: MOST_AT_ONCE + 1]


def _endings(account: Slot, player: Slot | None) -> QuerySet[Ending]:
    return Ending.objects.filter(Q(account=account), Q(player=player) if player else Q())
