"""Stepping into many matches at once, as a tournament does. Each needs a transaction."""

from collections.abc import Collection
from datetime import datetime

from games.models import Match, Seat
from games.models.match import MatchQuerySet
from games.services import store


def set_paused(matches: MatchQuerySet, paused: bool, now: datetime) -> None:
    for match in matches.unfinished().locked().with_players():
        store.set_paused(match, paused, now)


def call_off(matches: MatchQuerySet, now: datetime) -> None:
    for match in _lock_for_ending(matches):
        store.call_off(match, "cancelled", now)


def forfeit(matches: MatchQuerySet, player_ids: Collection[int], now: datetime) -> bool:
    """Give up every seat that these players still hold. False if they held none."""
    theirs = Seat.objects.filter(player__in=player_ids, match__in=matches.unfinished())
    holding = {
        match_id
        for match_id, seat, forfeits in theirs.values_list("match", "number", "match__forfeits")
        if all(forfeit["seat"] != seat for forfeit in forfeits)
    }
    for match in _lock_for_ending(matches.filter(pk__in=holding)):
        referee = match.referee()
        for seat, player in enumerate(match.players):
            if player and player.pk in player_ids and referee.to_move is not None:
                referee.forfeit(seat)
        store.store_position(match, referee, now)
    return bool(holding)


def _lock_for_ending(matches: MatchQuerySet) -> list[Match]:
    """Ending them one by one would take the accounts' locks out of order."""
    unfinished = list(matches.unfinished().locked().with_players())
    store.lock_accounts({p.owner_id for match in unfinished for p in match.players if p})
    return unfinished
