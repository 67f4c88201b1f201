from collections.abc import Mapping

from games.engine.seating import match_seed, seatings
from games.models import Match
from players.models import Player
from tournaments.models import Deals, Rotation, Tournament


def matches_of(
    tournament: Tournament, rotation: Rotation, players: Mapping[int, Player]
) -> list[Match]:
    """A rotation's matches, dealt and seated but not stored."""
    duplicate = tournament.deals == Deals.DUPLICATE
    place = rotation.round, rotation.table, rotation.number
    lineups = seatings(rotation.player_ids, rotation.number)
    matches = []
    for number, (match_id, lineup) in enumerate(zip(rotation.match_ids(), lineups, strict=True)):
        match = Match(
            id=match_id,
            tournament_id=tournament.pk,
            game=tournament.game,
            options=tournament.options,
            move_seconds=tournament.move_seconds,
            seed=match_seed(tournament.seed, *place, 0 if duplicate else number),
            chosen_seed=tournament.chosen_seed,
            duplicate_deal=duplicate,
        )
        match.players = [players[player_id] for player_id in lineup]
        matches.append(match)
    return matches
