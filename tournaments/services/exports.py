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
        lineups = {
            match_id: lineup
            for rotation in rotations
            for match_id, lineup in zip(
                rotation.match_ids(), rotation.meeting.lineups(), strict=True
            )
        }
        stored = Match.objects.in_bulk(lineups)
        for match in filter(None, map(stored.get, lineups)):
            if match.status == MatchStatus.FINISHED and not match.sealed:
                # Prefetched seats refer back to their match, which keeps it in memory for longer.
                match.players = [tournament.field[entrant].player for entrant in lineups[match.pk]]
                yield get_record(match)
        after = rotations[-1].pk
