"""Pausing, cancelling or forfeiting many matches at once, as a tournament does.

Each function needs a transaction.
"""

from collections.abc import Collection

from games.models import Match, MatchStatus, Seat
from games.models.match import MatchQuerySet
from games.services import store


def set_paused(matches: MatchQuerySet, paused: bool) -> None:
    store.set_paused(_locked(matches.filter(status=MatchStatus.RUNNING)), paused)


def cancel(matches: MatchQuerySet) -> None:
    store.cancel(_locked(matches), "cancelled")


def forfeit(matches: MatchQuerySet, player_ids: Collection[int]) -> bool:
    """Forfeit every seat that these players still hold. Returns False if they held none."""
    theirs = Seat.objects.filter(player__in=player_ids, match__in=matches.unfinished())
    holding = {
        match_id
        for match_id, seat, forfeits in theirs.values_list("match", "number", "match__forfeits")
        if all(forfeit["seat"] != seat for forfeit in forfeits)
    }
    locked = _locked(matches.filter(pk__in=holding))
    for match in locked:
        for seat, player in enumerate(match.players):
            if player and player.pk in player_ids and match.referee.to_move is not None:
                match.referee.forfeit(seat)
    store.save_positions(locked)
    return bool(holding)


def _locked(matches: MatchQuerySet) -> list[Match]:
    return list(matches.unfinished().locked().with_players())
