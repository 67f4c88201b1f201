from collections.abc import Collection

from games.models import Match
from tournaments.models import Deals, Rotation, Tournament


def matches_of(tournament: Tournament, rotation: Rotation, missing: Collection[int]) -> list[Match]:
    """A rotation's matches, dealt and seated but not stored. `missing` entrants forfeit at once."""
    duplicate = tournament.deals == Deals.DUPLICATE
    matches = []
    for fixture in rotation.meeting.fixtures(tournament.pk, tournament.seed, duplicate=duplicate):
        empty = [seat for seat, entrant in enumerate(fixture.lineup) if entrant in missing]
        match = Match(
            id=fixture.id,
            tournament_id=tournament.pk,
            game=tournament.game,
            options=tournament.options,
            move_seconds=tournament.move_seconds,
            seed=fixture.seed,
            chosen_seed=tournament.chosen_seed,
            duplicate_deal=duplicate,
            # A match is over when one seat remains, even if that one is empty too.
            forfeits=[{"seat": seat, "turn": 0} for seat in empty[: len(fixture.lineup) - 1]],
        )
        match.players = [tournament.field[entrant].player for entrant in fixture.lineup]
        matches.append(match)
    return matches
