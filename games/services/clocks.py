"""Deadlines and expiry, counting only the time in which the server could accept moves.

Web processes enforce them, straight after each heartbeat. So no clock runs out while the server is
down, and enforcement never waits for a worker that is busy with a bot.
"""

import logging
import time
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Heartbeat, Match, MatchStatus, Outage
from games.services import loading, store
from players.common.statements import Slot, compiled_once, update_rows

BEAT_SECONDS = 0.5
OUTAGE = timedelta(seconds=3)
"""A longer gap between heartbeats, forwards or backwards, restarts the clocks."""
STEP_SECONDS = 0.1
"""A larger jump of the system clock also restarts them."""
LONG_OUTAGE = timedelta(seconds=30)
"""A longer outage is stored, so that it does not count in a tournament's pace."""
LOCK_WAIT_SECONDS = 0.1
TIME_TO_RECONNECT = timedelta(seconds=5)
MATCHES_A_COMMIT = 50

logger = logging.getLogger(__name__)


class HeartbeatWriter:
    """One web process's heartbeat."""

    def __init__(self) -> None:
        self._offset: float | None = None
        """System time minus monotonic time at the last beat. None if that beat failed."""
        self._last_beat = datetime.fromtimestamp(0, UTC)

    def beat(self) -> datetime:
        """Record that the server is accepting moves, and extend the deadlines after an outage.

        Returns a time such that all moves sent before it could have been processed.
        """
        before, self._offset, asked = self._offset, None, time.monotonic()
        with transaction.atomic():
            [heartbeat] = _locked_heartbeat() or [_first_heartbeat()]
            now, steady = timezone.now(), time.monotonic()
            offset, gap = now.timestamp() - steady, now - heartbeat.at
            if before is None or abs(offset - before) > STEP_SECONDS or abs(gap) > OUTAGE:
                if before is not None:
                    logger.info("Clocks restart, %.1f s after the last beat", gap.total_seconds())
                store.restart_clocks(TIME_TO_RECONNECT, outage=max(gap, timedelta(0)))
            if gap > LONG_OUTAGE:
                Outage.objects.create(start=heartbeat.at, end=now)
            heartbeat.at = timezone.now()  # or a slow restart would look like the next outage
            update_rows([heartbeat], ["at"])
        earlier, self._last_beat, self._offset = self._last_beat, now, offset
        # If this beat had to wait for SQLite's lock, a move that came in time may still be waiting.
        return earlier if steady - asked > LOCK_WAIT_SECONDS else now


def enforce(beat: datetime) -> None:
    """Force moves that were overdue at this heartbeat, and cancel the expired matches.

    It stops when the next heartbeat is due, so it begins with the oldest deadlines.
    """
    stop = time.monotonic() + BEAT_SECONDS
    overdue = [match.pk for match in _overdue(beat)]
    for first in range(0, len(overdue), MATCHES_A_COMMIT):
        _force_moves(overdue[first : first + MATCHES_A_COMMIT], beat)
        if time.monotonic() > stop:
            break
    for match in _expired(beat):
        _expire(match.pk, beat)


def _force_moves(match_ids: list[UUID], beat: datetime) -> None:
    """Force the moves in one commit. On failure retry each alone, so that none blocks another."""
    try:
        with transaction.atomic():
            overdue = [m for m in loading.lock_many(match_ids) if _has_passed(m.deadline, beat)]
            store.postpone_deadlines([match for match in overdue if not match.has_rules])
            overdue = [match for match in overdue if match.has_rules]
            for match in overdue:
                match.referee.force()
            store.save_positions(overdue)
    except (InterfaceError, OperationalError):
        raise
    except Exception:
        if len(match_ids) == 1:
            logger.exception("The clock of match %s could not be enforced", match_ids[0])
            return
        for match_id in match_ids:
            _force_moves([match_id], beat)


def _expire(match_id: UUID, beat: datetime) -> None:
    with loading.locked(match_id) as match:
        if _has_passed(match.expires_at, beat):
            is_waiting = match.status == MatchStatus.WAITING
            store.cancel([match], "expired" if is_waiting else "abandoned")


def _has_passed(moment: datetime | None, beat: datetime) -> bool:
    """Recheck a deadline under the lock: a seat may have moved, or the clock been set back."""
    return moment is not None and moment <= min(beat, timezone.now())


def _first_heartbeat() -> Heartbeat:
    return Heartbeat.objects.get_or_create(pk=1, defaults={"at": timezone.now})[0]


@compiled_once
def _locked_heartbeat() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.select_for_update()


@compiled_once
def _overdue(until: Slot) -> QuerySet[Match]:
    return Match.objects.filter(deadline__lte=until).order_by("deadline").only("pk")[:2000]


@compiled_once
def _expired(until: Slot) -> QuerySet[Match]:
    return Match.objects.filter(expires_at__lte=until).only("pk")[:MATCHES_A_COMMIT]
