"""What follows from a new status of a tournament or a competition."""

import logging
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from games.services import wakeups
from players.common.statements import lock_rows
from tournaments.models import Competition, CompetitionStatus, Tournament, TournamentStatus
from tournaments.services import attendance
from tournaments.services.queueing import request_advance

logger = logging.getLogger(__name__)


def topic_of(id: UUID) -> str:
    """What to wait on for the status to change."""
    return f"status:{id}"


def announce(id: UUID) -> None:
    """Wake whoever waits for this status, once the transaction commits."""
    wakeups.wake([topic_of(id)])


def finish(tournament: Tournament, now: datetime) -> None:
    """Mark a locked tournament as finished."""
    tournament.status, tournament.ended_at = TournamentStatus.FINISHED, now
    tournament.save()
    attendance.forget(tournament)
    announce(tournament.pk)
    end_its_competition(tournament)
    logger.info("Tournament %s is %s", tournament.pk, tournament.status)


def set_competition_status(competition: Competition, status: CompetitionStatus) -> None:
    competition.status = status
    competition.ended_at = timezone.now() if competition.is_over else None
    competition.save(update_fields=["status", "ended_at"])
    announce(competition.pk)
    logger.info("Competition %s is %s", competition.pk, status)


def end_its_competition(tournament: Tournament) -> None:
    """End a competition when this locked tournament was its last, or was its cancelled final."""
    if not (tournament.is_over and tournament.parent_id):
        return
    # Of two tournaments that end at once, the second to get this lock sees that both have.
    in_its_final = Competition.objects.filter(
        pk=tournament.parent_id, status=CompetitionStatus.FINAL
    )
    if not lock_rows(in_its_final):
        return
    competition = in_its_final.get()
    if tournament.is_final and tournament.status == TournamentStatus.CANCELLED:
        set_competition_status(competition, CompetitionStatus.CANCELLED)
        request_advance(competition.pk)  # which cancels its evaluations
    elif not competition.tournaments.filter(ended_at=None).exists():
        set_competition_status(competition, CompetitionStatus.FINISHED)
