"""What follows from a new status of a tournament or a competition."""

import logging
from datetime import datetime
from uuid import UUID

from games.services import wakeups
from tournaments.models import Competition, CompetitionStatus, Tournament, TournamentStatus
from tournaments.services import attendance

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


def end_its_competition(tournament: Tournament) -> None:
    """If this locked tournament is a final and is over, so is its competition."""
    if tournament.is_over and (competition := Competition.objects.filter(final=tournament).first()):
        competition.status = CompetitionStatus(tournament.status)
        competition.ended_at = tournament.ended_at
        competition.save(update_fields=["status", "ended_at"])
        announce(competition.pk)
