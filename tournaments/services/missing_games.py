"""Finding the unfinished play that waits for a game which is not installed."""

from games.models import Match
from tournaments.models import Tournament


def in_words() -> list[str]:
    """A sentence for each game and version."""
    unfinished = (Match.objects.unfinished(), Tournament.with_ladders.filter(ended_at=None))
    needed = {
        pair for rows in unfinished for pair in rows.values_list("game", "game_version").distinct()
    }
    return [
        f"Unfinished matches, tournaments or competitions wait for version {version} of the game "
        f"{game}, which is not installed."
        for game, version in sorted(needed)
        if not Match(game=game, game_version=version).has_rules
    ]
