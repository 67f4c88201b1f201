"""How fast a tournament goes: matches finished over time, and where the time went."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from django.db.models import F

from players.common.statements import update_rows
from tournaments.models import Pace, Rotation, Tournament


def period_start(moment: datetime, period: timedelta) -> datetime:
    return moment - (moment - datetime.fromtimestamp(0, UTC)) % period


def add_finished(tournament: Tournament, matches: int, now: datetime) -> None:
    """Count finished matches for a locked tournament. The caller saves its row."""
    if matches:
        tournament.finished_matches += matches
        period = {"tournament": tournament, "start": period_start(now, Pace.PERIOD)}
        if not Pace.objects.filter(**period).update(matches=F("matches") + matches):
            Pace.objects.create(**period, matches=matches)


def add_thinking(tournament: Tournament, rotations: Iterable[Rotation]) -> None:
    """Add the rotations' thinking time to a locked tournament's entries. Pass each once."""
    changed = set()
    for rotation in rotations:
        for entrant, milliseconds in zip(rotation.entrants, rotation.milliseconds, strict=False):
            tournament.ordered_entries[entrant].seconds_thought += milliseconds / 1000
            changed.add(tournament.ordered_entries[entrant])
    update_rows(list(changed), ["seconds_thought"])
