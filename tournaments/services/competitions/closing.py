"""The deadline: freezing the versions, and stopping the ladder."""

from uuid import UUID

from django.utils import timezone

from players.common.statements import lock_rows
from players.models import Account
from tournaments.models import AuditAction, Competition, CompetitionStatus, Stage, TournamentStatus
from tournaments.services import batches, statuses
from tournaments.services.competitions import extensions, finals
from tournaments.services.competitions.access import check_manager, check_open, hold_uploads, locked
from tournaments.services.queueing import request_advance


def sweep() -> None:
    """Ask for the step of each competition whose deadline has passed, or a team's extension."""
    due = Competition.objects.filter(status=CompetitionStatus.OPEN, closes_at__lte=timezone.now())
    extended = extensions.ended().values_list("competition", flat=True)
    for pk in {*due.values_list("pk", flat=True), *extended}:
        request_advance(pk)


def close(by: Account, competition_id: UUID) -> Competition:
    """Bring the deadline forward to this moment."""
    with locked(competition_id) as competition:
        check_manager(by, competition)
        check_open(competition)
        stop_ladder(competition, CompetitionStatus.FINAL)
        competition.closes_at = competition.ladder.ended_at
        competition.save()
        competition.ladder.log.create(actor=by, action=AuditAction.CLOSE)
        finals.start(competition, by)
    return competition


def close_if_due(competition: Competition) -> None:
    if competition.status == CompetitionStatus.OPEN and not competition.is_open:
        stop_ladder(competition, CompetitionStatus.FINAL)
        competition.ladder.log.create(actor=None, action=AuditAction.CLOSE)


def stop_ladder(competition: Competition, status: CompetitionStatus) -> None:
    """End a locked competition's ladder. Its next step counts what was played up to now."""
    if not (ladder := competition.ladder).is_over:
        waiting = ladder.rotation_set.filter(stage=Stage.WAITING)
        lock_rows(waiting)
        hold_uploads(competition.teams.all())
        batches.interrupt_batches(ladder)
        waiting.delete()
        ladder.status, ladder.ended_at = TournamentStatus.FINISHED, timezone.now()
        ladder.save()
        request_advance(ladder.pk)
    statuses.set_competition_status(competition, status)
