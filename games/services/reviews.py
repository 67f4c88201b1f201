"""Reviews of finished matches. A worker computes each one when it is first read, and stores it.

The web process never runs the network, because that would take Python's global lock from the
threads that serve moves.
"""

import hashlib
import json
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from games.learning.review import can_review, review
from games.models import Job, Match, Queue, StoredReview
from games.refusals import ReviewFailed, ReviewNotReady
from games.services import checkpoints, jobs, wakeups
from games.services.leases import Lease
from players.common.refusals import NotFound
from players.common.statements import Slot, compiled_once, lock_rows

REVIEW_MATCH = "games.review_match"
MOST_JOBS = 50
"""Anyone may ask for a review, so the number that wait for a worker is limited."""


def has_review(match: Match) -> bool:
    return not match.sealed and match.has_rules and can_review(match.rules, match.result)


def topic_of(match_id: UUID) -> str:
    return f"review:{match_id}"


def get_or_request(match_id: UUID) -> str | None:
    """The review as JSON, or None if a worker has yet to store it and wake its topic."""
    match = next(iter(_without_moves(match_id)), None)
    if not (match and has_review(match)):
        raise NotFound(f"There is no review of the match {match_id}.")
    if stored := _stored(match.pk, _fingerprint(match.rules.weights)):
        return stored[0].content
    _request(match)
    return None


def review_match(match_id: str, lease: Lease) -> None:
    """The job. It does nothing if the match has been deleted, or its game has been removed."""
    matches = Match.objects.filter(pk=match_id)
    if not ((match := matches.with_players().first()) and has_review(match)):
        return
    if _stored(match.pk, fingerprint := _fingerprint(match.rules.weights)):
        return
    content = json.dumps(review(match.history(), partial(checkpoints.position_at, match)))
    with transaction.atomic():
        if lock_rows(matches):
            StoredReview(match=match, fingerprint=fingerprint, content=content).save()
        wakeups.wake([topic_of(match.pk)])


def _request(match: Match) -> None:
    """Request the job in no account's name, so that readers cannot use up an account's share."""
    is_parked = dict(Job.objects.filter(task=REVIEW_MATCH).values_list("target", "parked"))
    if is_parked.get(str(match.pk)):
        raise ReviewFailed
    if str(match.pk) not in is_parked:
        if len(is_parked) >= MOST_JOBS:
            raise ReviewNotReady("Too many other reviews are waiting for the server's workers.")
        jobs.request(REVIEW_MATCH, match.pk, Queue.BULK, None)


@cache
def _fingerprint(weights: Path) -> str:
    """Changes with the weights or with Kortbord's version, as either can change a review."""
    return hashlib.sha256(version("kortbord").encode() + weights.read_bytes()).hexdigest()


@compiled_once
def _without_moves(match_id: Slot) -> QuerySet[Match]:
    return Match.objects.filter(pk=match_id).only("game", "game_version", "sealed", "result")


@compiled_once
def _stored(match_id: Slot, fingerprint: Slot) -> QuerySet[StoredReview]:
    return StoredReview.objects.filter(pk=match_id, fingerprint=fingerprint)
