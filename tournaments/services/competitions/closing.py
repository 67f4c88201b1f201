"""The deadline: freezing the versions, and starting the one final."""

import logging
from uuid import UUID

from django.utils import timezone

from games.bots.house import BUILT_INS
from games.engine.shuffle import new_seed
from players.common.statements import lock_rows
from players.models import Account, Player
from tournaments.formats.estimate import ANCHOR
from tournaments.formats.final import Final, in_short_rounds, plan_final
from tournaments.models import (
    AuditAction,
    Competition,
    CompetitionStatus,
    Entry,
    Stage,
    Tournament,
    TournamentStatus,
)
from tournaments.services import batches, organising, statuses
from tournaments.services.competitions.access import check_manager, check_open, hold_uploads, locked
from tournaments.services.competitions.standings import LadderStandings
from tournaments.services.queueing import request_advance

logger = logging.getLogger(__name__)


def sweep() -> None:
    """Ask for the step of each competition whose deadline has passed."""
    due = Competition.objects.filter(status=CompetitionStatus.OPEN, closes_at__lte=timezone.now())
    for competition in due:
        request_advance(competition.pk)


def close(by: Account, competition_id: UUID) -> Competition:
    """Bring the deadline forward to this moment."""
    with locked(competition_id) as competition:
        check_manager(by, competition)
        check_open(competition)
        stop_ladder(competition, CompetitionStatus.FINAL)
        competition.closes_at = competition.ladder.ended_at
        competition.save()
        competition.ladder.log.create(actor=by, action=AuditAction.CLOSE)
        start_final(competition)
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
        hold_uploads(competition.members.all())
        batches.interrupt_batches(ladder)
        waiting.delete()
        ladder.status, ladder.ended_at = TournamentStatus.FINISHED, timezone.now()
        ladder.save()
        request_advance(ladder.pk)
    _set_status(competition, status)


def start_final(competition: Competition) -> None:
    """Start a locked competition's final, if it is due. The last check to end asks again."""
    is_due = competition.status == CompetitionStatus.FINAL and not competition.final_id
    if not is_due or competition.submissions.undecided().exists():
        return
    board = LadderStandings(competition)
    finalists: list[tuple[Player, int | None]] = [
        (line.player, line.version) for line in board.lines if line.version
    ]
    if not finalists:
        _set_status(competition, CompetitionStatus.FINISHED)
        return
    house = sorted(board.house_bots, key=lambda p: (p.name != ANCHOR, p.pk))
    planned = final_for(competition, len(finalists), len(house))
    finalists += [(bot, None) for bot in house[: planned.plan.entrants - len(finalists)]]
    final = _new_final(competition, planned)
    organising.store_new(final)
    Entry.objects.bulk_create(Entry(tournament=final, player=p, version=v) for p, v in finalists)
    organising.begin(final, final.created_at)
    final.save()
    final.log.create(
        actor=competition.ladder.organiser, action=AuditAction.START, at=final.created_at
    )
    competition.final = final
    _set_status(competition, CompetitionStatus.FINAL)


def final_for(competition: Competition, members: int, house: int = len(BUILT_INS)) -> Final:
    """The final of this many members with a bot that works. House bots fill up a lone table."""
    seats = competition.ladder.seats
    final = plan_final(
        max(members, min(seats, members + house)), seats, competition.final_rotations
    )
    return in_short_rounds(final) if competition.final_minutes else final


def _new_final(competition: Competition, planned: Final) -> Tournament:
    return Tournament(
        name=f"{competition.ladder.name[:93]}: final",
        organiser=competition.ladder.organiser,
        game=competition.ladder.game,
        options=competition.ladder.options,
        format=planned.format,
        seats=planned.plan.seats,
        rotations=planned.plan.rotations,
        rounds=planned.plan.rounds,
        bot_seconds=competition.ladder.bot_seconds,
        match_seconds=competition.ladder.match_seconds,
        minutes=competition.final_minutes,
        seed=new_seed(),
    )


def _set_status(competition: Competition, status: CompetitionStatus) -> None:
    competition.status = status
    competition.ended_at = timezone.now() if competition.is_over else None
    competition.save()
    statuses.announce(competition.pk)
    logger.info("Competition %s is %s", competition.pk, status)
