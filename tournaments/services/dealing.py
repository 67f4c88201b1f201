from collections.abc import Collection

from games.models import Match
from tournaments.models import Deals, Rotation, Tournament


def new_matches(
    tournament: Tournament, rotation: Rotation, missing: Collection[int]
) -> list[Match]:
    """A rotation's matches, seated but not stored. `missing` entrants forfeit at once."""
    duplicate = tournament.deals == Deals.DUPLICATE
    matches = []
    for scheduled in rotation.scheduled.matches(
        tournament.pk, tournament.seed, duplicate=duplicate
    ):
        empty = [seat for seat, entrant in enumerate(scheduled.lineup) if entrant in missing]
        versions = [tournament.ordered_entries[entrant].version for entrant in scheduled.lineup]
        match = Match(
            id=scheduled.id,
            tournament_id=tournament.pk,
            in_ladder=tournament.is_ladder,
            is_challenge=tournament.is_series,
            creator_id=tournament.organiser_id if tournament.is_series else None,
            game=tournament.game,
            game_version=tournament.game_version,
            options=tournament.complete_options,
            move_seconds=tournament.seconds_for_a_move,
            match_seconds=tournament.match_seconds,
            versions=versions if any(versions) else [],
            seed=scheduled.seed,
            chosen_seed=tournament.chosen_seed,
            duplicate_deal=duplicate,
            # A match is over when one seat remains, even if that one is empty too.
            forfeits=[{"seat": seat, "turn": 0} for seat in empty[: len(scheduled.lineup) - 1]],
        )
        match.players = [tournament.players[entrant] for entrant in scheduled.lineup]
        matches.append(match)
    return matches
