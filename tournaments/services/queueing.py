"""Asking the workers for a tournament's next step, and for its batches."""

from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.dispatch import receiver

from games.models import Job, Match, Priority, Queue
from games.models.job import JobQuerySet
from games.services import jobs, store
from players.models import PlayerKind
from tournaments.models import Entry, Stage, Tournament

ADVANCE = "tournaments.advance"
ADVANCE_COMPETITION = "tournaments.advance_competition"
PLAY_BATCH = "tournaments.play_batch"


def request_advance(tournament_id: UUID) -> None:
    """Queue the next step of a tournament or a competition.

    It is live work only if a remote player may be waiting for it.
    """
    remote = Entry.objects.filter(tournament=OuterRef("pk"), player__kind=PlayerKind.REMOTE)
    found = Tournament.with_ladders.values_list("organiser", "is_ladder", Exists(remote))
    organiser_id, is_ladder, has_remote = found.get(pk=tournament_id)
    task = ADVANCE_COMPETITION if is_ladder else ADVANCE
    queue = Queue.LIVE if has_remote else Queue.BULK
    jobs.request(task, tournament_id, queue, organiser_id, priority=Priority.URGENT)


def request_batch(
    tournament: Tournament,
    batch: UUID,
    member_id: int | None = None,
    priority: Priority = Priority.NORMAL,
) -> None:
    """Queue a batch. On a ladder, `member_id` is the account whose bot it is played for."""
    jobs.request(
        PLAY_BATCH,
        batch,
        Queue.BULK,
        tournament.organiser_id,
        priority=priority,
        member_id=member_id,
    )


def jobs_of(tournament: Tournament) -> JobQuerySet:
    """The jobs for its next step and for its batches."""
    return Job.objects.filter(
        target__in=[str(tournament.pk), *map(str, waiting_batches(tournament))]
    )


def waiting_batches(tournament: Tournament) -> list[UUID]:
    waiting = tournament.rotation_set.filter(stage=Stage.WAITING)
    return [batch for batch in waiting.values_list("batch", flat=True).distinct() if batch]


@receiver(store.match_ended)
def advance_after_match(match: Match, **_signal: Any) -> None:
    if match.tournament_id:
        request_advance(match.tournament_id)
