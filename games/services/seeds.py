"""Revealing a match's seed, once no unfinished match shares its deals."""

from uuid import UUID

from django.db import transaction

from games.models import Match, Priority, Queue
from games.models.match import MatchQuerySet
from games.services import jobs
from games.services.leases import Lease
from players.common.statements import lock_rows

UNSEAL = "games.unseal"


def unseal(matches: MatchQuerySet) -> None:
    """Reveal these matches' seeds. It locks them, so the transaction must hold no other match."""
    _unseal(lock_rows(matches.filter(sealed=True)))


def reveal(ended: Match) -> None:
    """Reveal the seed of a locked match that has just ended, if nothing else depends on it."""
    if ended.duplicate_deal:
        return  # its tournament unseals the whole rotation
    if not (ended.chosen_seed and ended.creator_id):
        _unseal([ended.pk])
    elif (same := _same_seed(ended)).unfinished().exists():
        return
    else:
        # Waiting for the other matches would take their locks out of order. So skip those that
        # another transaction has locked, and leave them to a job.
        free = same.select_for_update(no_key=True, skip_locked=True)
        _unseal(list(free.values_list("pk", flat=True)))
        if same.exists():
            jobs.request(UNSEAL, ended.pk, Queue.LIVE, ended.creator_id, priority=Priority.URGENT)
    ended.sealed = False


@transaction.atomic
def unseal_later(match_id: str, lease: Lease) -> None:
    """The job for the matches that `reveal` could not lock."""
    same = list(_same_seed(Match.objects.get(pk=match_id)).locked().only("status"))
    if all(match.is_over for match in same):
        _unseal([match.pk for match in same])


def shares_its_deals(match: Match) -> bool:
    """Whether the match's public cards would reveal those of an unfinished match."""
    if not match.sealed or match.duplicate_deal:
        return match.sealed
    if not (match.chosen_seed and match.creator_id):
        return False
    return _same_seed(match).unfinished().exclude(pk=match.pk).exists()


def _same_seed(match: Match) -> MatchQuerySet:
    return Match.objects.filter(creator=match.creator_id, seed=match.seed, sealed=True)


def _unseal(locked: list[UUID]) -> None:
    Match.objects.filter(pk__in=locked).update(sealed=False)
