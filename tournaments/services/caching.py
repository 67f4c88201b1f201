"""Caching what follows from a tournament's results, until those change."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import caches
from django.db.models import F, QuerySet

from tournaments.models import Tournament

Value = TypeVar("Value")


def with_revision(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    """Add each scoreboard's revision, without loading its large state."""
    return tournaments.annotate(revision=F("scoreboard__revision"))  # type: ignore[no-redef]


def per_revision(tournament: Tournament, name: str, compute: Callable[[], Value]) -> Value:
    """Nothing is cached before the start, because a new entry does not raise the revision."""
    if not tournament.started_at:
        return compute()
    key = f"{name}:{tournament.pk}:{tournament.revision}"
    return cast(Value, caches["template_fragments"].get_or_set(key, compute))
