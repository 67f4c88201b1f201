"""Deadlines and expiry, counted only over time in which a player could have reached us."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F

from games.models import Heartbeat, Match, MatchStatus
from games.models.match import MatchQuerySet
from games.services import store

BEAT_SECONDS = 0.5
OUTAGE = timedelta(seconds=3)
"""A gap between heartbeats that is longer than this restarts the clocks."""
TIME_TO_RECONNECT = timedelta(seconds=5)

logger = logging.getLogger(__name__)


@transaction.atomic
def beat(now: datetime, *, just_started: bool = False) -> None:
    """Record that a web process is taking moves. If none was, give the lost time back."""
    heartbeat, _ = Heartbeat.objects.select_for_update().get_or_create(pk=1, defaults={"at": now})
    gap = max(now - heartbeat.at, timedelta(0))
    if just_started or gap > OUTAGE:
        _restart_clocks(now, gap)
    heartbeat.at += gap
    heartbeat.save()


def enforce(now: datetime) -> None:
    """Move for seats that are out of time, and cancel matches that were left alone."""
    heartbeat = Heartbeat.objects.filter(at__gte=now - OUTAGE).first()
    if heartbeat is None:
        return
    # Not `now`: the server may have gone down just after this beat, before the deadline.
    _for_each(Match.objects.filter(deadline__lte=heartbeat.at), _force_move, now)
    _for_each(Match.objects.filter(expires_at__lte=heartbeat.at), _expire, now)


def _restart_clocks(now: datetime, gap: timedelta) -> None:
    ticking = Match.objects.filter(deadline__isnull=False)
    for seconds in set(Match.objects.unfinished().locked().values_list("move_seconds", flat=True)):
        if seconds is not None:
            deadline = now + timedelta(seconds=seconds) + TIME_TO_RECONNECT
            ticking.filter(move_seconds=seconds).update(deadline=deadline)
    Match.objects.filter(expires_at__isnull=False).update(expires_at=F("expires_at") + gap)


def _for_each(due: MatchQuerySet, act: Callable[[Match, datetime], None], now: datetime) -> None:
    for match_id in due.values_list("pk", flat=True)[:1000]:
        try:
            with transaction.atomic():
                # Checked again under the lock, because the seat's own move may have got in first.
                for match in due.filter(pk=match_id).locked().with_players():
                    act(match, now)
        except Exception:
            logger.exception("The clock of match %s could not be enforced", match_id)


def _force_move(match: Match, now: datetime) -> None:
    match.referee.force()
    store.save_positions([match])


def _expire(match: Match, now: datetime) -> None:
    store.call_off([match], "expired" if match.status == MatchStatus.WAITING else "abandoned")
