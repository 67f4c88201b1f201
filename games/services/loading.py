"""Reading matches with their players, to look at or to change."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.lookups import In

from games.models import Match, Seat
from players.common.refusals import NotFound
from players.common.statements import Slot, compiled_once
from players.models import Player

PERMANENT_FIELDS = ("name", "owner", "kind", "bot", "params", "bot_digest")
MOST_SEATINGS = 5000

_seatings: dict[UUID, list[Player | None]] = {}
"""A cache of the players in running matches. No seat changes after a match starts."""


def get_match(match_id: UUID) -> Match:
    return _only(get_many([match_id]), match_id)


def get_many(match_ids: Collection[UUID]) -> list[Match]:
    return fill_seats(_matches(*match_ids)) if match_ids else []


@contextmanager
def locked(match_id: UUID) -> Iterator[Match]:
    """Lock and yield the match, which nobody else can change until the block commits."""
    with transaction.atomic():
        yield _only(lock_many([match_id]), match_id)


def lock_many(match_ids: Collection[UUID]) -> list[Match]:
    """Lock and return those of the matches that exist, until the transaction ends."""
    matches = _locked_if_unfinished(*match_ids) if match_ids else []
    # Read ended matches without a lock, which could block a transaction that is unsealing them.
    if others := set(match_ids).difference(match.pk for match in matches):
        matches += [match for match in _matches(*others) if match.is_over]
    return fill_seats(matches)


def fill_seats(matches: list[Match]) -> list[Match]:
    """Set each match's `players`, from memory if possible. They have only `PERMANENT_FIELDS`."""
    seatings = {match.pk: _seatings.get(match.pk, []) for match in matches}
    if unknown := [pk for pk, players in seatings.items() if not players]:
        for seat in _seats(*unknown):
            seatings[seat.match_id].append(seat.player)
        if len(_seatings) > MOST_SEATINGS:
            _seatings.clear()
    for match in matches:
        match.players = list(seatings[match.pk])
        if match.to_move is not None:
            match.mover = match.players[match.to_move]
            _seatings[match.pk] = seatings[match.pk]
    return matches


def no_such_match(match_id: UUID) -> NotFound:
    return NotFound(f"There is no match {match_id}.")


def _only(matches: list[Match], match_id: UUID) -> Match:
    if not matches:
        raise no_such_match(match_id)
    return matches[0]


@compiled_once
def _matches(*ids: Slot) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=ids)


@compiled_once
def _locked_if_unfinished(*ids: Slot) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=ids).unfinished().locked()


@compiled_once
def _seats(*match_ids: Slot) -> QuerySet[Seat]:
    seats = Seat.objects.filter(In(F("match"), match_ids)).select_related("player")
    return seats.only("match", *(f"player__{name}" for name in PERMANENT_FIELDS))
