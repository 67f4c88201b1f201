"""Matches finished over time."""

from datetime import UTC, datetime, timedelta

from django.db.models import F

from tournaments.models import Pace, Tournament


def period_start(moment: datetime, period: timedelta) -> datetime:
    return moment - (moment - datetime.fromtimestamp(0, UTC)) % period


def add_finished(tournament: Tournament, matches: int, now: datetime) -> None:
    """For a locked tournament, which its holder saves."""
    if matches:
        tournament.finished_matches += matches
        period = {"tournament": tournament, "start": period_start(now, Pace.PERIOD)}
        if not Pace.objects.filter(**period).update(matches=F("matches") + matches):
            Pace.objects.create(**period, matches=matches)
