"""A competition's next step. It may be taken at any time, any number of times."""

from uuid import UUID

from games.models import GameMissing
from games.services.leases import Lease
from tournaments.models import CompetitionStatus
from tournaments.services.competitions import (
    closing,
    extensions,
    finals,
    ladder,
    organising,
    ratings,
    similarity,
)
from tournaments.services.competitions.access import locked
from tournaments.services.queueing import request_advance


def advance(competition_id: str, lease: Lease) -> None:
    """The job: close if it is time, count and rate, then play on or start the final."""
    pk = UUID(competition_id)
    with locked(pk) as competition:
        closing.close_if_due(competition)
        ratings.count(competition)
    is_rated = ratings.refit(pk)
    with locked(pk) as competition:
        if not is_rated:
            request_advance(competition.pk)
        elif competition.status == CompetitionStatus.CANCELLED:
            organising.cancel_tournaments(None, competition)
        elif not (competition.ladder.has_rules or competition.is_over):
            raise GameMissing(competition.ladder.why_rules_are_missing)
        elif competition.status == CompetitionStatus.OPEN:
            ladder.schedule(competition)
        else:
            finals.start(competition)
            extensions.start_late_entries(competition)
        similarity.request_samples(competition)
