"""Asking the workers for a tournament's next step."""

from typing import Any
from uuid import UUID

from django.dispatch import receiver

from games.models import Match, Queue
from games.services import jobs, store
from tournaments.models import Tournament, TournamentStatus

ADVANCE = "tournaments.advance"
PLAY_BATCH = "tournaments.play_batch"


def request_advance(tournament_id: UUID) -> None:
    jobs.request(ADVANCE, tournament_id, Queue.LIVE)


def request_batch(batch: UUID) -> None:
    jobs.request(PLAY_BATCH, batch, Queue.BULK)


@receiver(store.match_ended)
def advance_after_match(match: Match, **_signal: Any) -> None:
    if match.tournament_id:
        request_advance(match.tournament_id)


def advance_all() -> None:
    """Catches what no nudge announced, such as room that another tournament has left."""
    for tournament in Tournament.objects.filter(status=TournamentStatus.RUNNING).only("pk"):
        request_advance(tournament.pk)
