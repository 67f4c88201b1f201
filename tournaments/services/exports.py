"""A whole tournament, or a ladder's records, as JSON lines that `kortbord verify` can check."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from django.db.models import Exists, OuterRef

from games.engine.record import Record
from games.models import Match, MatchStatus, Seat
from games.services.matches import get_record
from tournaments.models import Stage, Tournament
from tournaments.services import results
from tournaments.standings.shapes import EXPORT_FORMAT

ROTATIONS_AT_ONCE, MATCHES_AT_ONCE = 50, 100


def lines(tournament: Tournament, described: Mapping[str, Any]) -> Iterator[str]:
    """A header, then the records. `described` is the tournament as the API shows it."""
    state = tournament.state
    header = {
        "format": EXPORT_FORMAT,
        "draw_rules": state.draws.draw_rules,
        "tournament": described,
        "standings": state.standings(),
        "actions": state.actions(),
        "display_names": {p.name: p.display_name for p in tournament.players if p.display_name},
    }
    if (verdicts := state.verdicts()) is not None:
        header["verdicts"] = verdicts
    return (json.dumps(line) + "\n" for line in chain([header], _records(tournament)))


def ladder_lines(ladder: Tournament, player: str | None) -> Iterator[str]:
    """The records of a ladder's matches, or of one player's, oldest first.

    It reads a few at a time, and holds no cursor open for a slow client.
    """
    matches = rest = ladder.matches.with_players().order_by("created_at", "pk")
    if player:
        seats = Seat.objects.filter(match=OuterRef("pk")).held_by(player)
        matches = rest = matches.filter(Exists(seats))
    while some := list(rest[:MATCHES_AT_ONCE]):
        yield from (json.dumps(get_record(match)) + "\n" for match in some)
        last = some[-1]
        rest = matches.filter(created_at__gte=last.created_at)
        rest = rest.exclude(created_at=last.created_at, pk__lte=last.pk)


def _records(tournament: Tournament) -> Iterator[Record]:
    """Every finished match that is not sealed, in schedule order.

    It reads a few at a time, and holds no cursor open for a slow client.
    """
    begun = results.in_order(tournament.rotation_set.exclude(stage=Stage.WAITING))
    while rotations := list(islice(begun, ROTATIONS_AT_ONCE)):
        lineups = {
            match_id: lineup
            for rotation in rotations
            for match_id, lineup in zip(
                rotation.match_ids(), rotation.scheduled.lineups(), strict=True
            )
        }
        stored = Match.objects.in_bulk(lineups)
        for match in filter(None, map(stored.get, lineups)):
            if match.status == MatchStatus.FINISHED and not match.sealed:
                # Seated by hand, as prefetched seats refer back to the match and keep it in memory.
                match.players = [tournament.players[entrant] for entrant in lineups[match.pk]]
                yield get_record(match)
