from collections.abc import Iterator

from games.engine.record import Record
from games.models import Match, MatchStatus
from games.services.matches import get_record
from tournaments.models import Stage, Tournament

ROTATIONS_AT_ONCE = 50


def records(tournament: Tournament) -> Iterator[Record]:
    """Every finished match that is not sealed, in schedule order.

    It reads a few at a time, and holds no cursor open for a slow client.
    """
    begun = tournament.rotation_set.exclude(stage=Stage.WAITING).order_by("pk")
    after = 0
    while rotations := list(begun.filter(pk__gt=after)[:ROTATIONS_AT_ONCE]):
        match_ids = [match_id for rotation in rotations for match_id in rotation.match_ids()]
        stored = Match.objects.with_players().in_bulk(match_ids)
        for match in filter(None, map(stored.get, match_ids)):
            if match.status == MatchStatus.FINISHED and not match.sealed:
                yield get_record(match)
        after = rotations[-1].pk
