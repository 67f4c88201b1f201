"""Where a player stands in a competition: in its final once that has begun, and on its ladder."""

from typing import NamedTuple

from django.core.cache import caches

from players.models import Player
from tournaments.models import Competition, Scoreboard
from tournaments.services.competitions.standings import LadderRow, LadderStandings
from tournaments.standings.shapes import Standing

MOST_COMPETITIONS = 5


class PlayerResult(NamedTuple):
    competition: Competition
    final: Standing | None
    ladder: LadderRow | None


def final_standings(competition: Competition) -> dict[str, Standing]:
    """By player, the best first. Empty until the final has begun. A whole class reads it often."""
    if (final := competition.final) is None:
        return {}
    revision = Scoreboard.objects.values_list("revision", flat=True).get(tournament=final)
    rows = caches["template_fragments"].get_or_set(f"final:{final.pk}:{revision}", final.standings)
    return {row["player"]: row for row in rows or ()}


def results_of(player: Player) -> list[PlayerResult]:
    """In the newest competitions that the player is entered in."""
    entered = Competition.objects.filter(members__player=player).order_by("-created_at")
    return [
        PlayerResult(
            competition,
            final_standings(competition).get(player.name),
            next((row for row in LadderStandings(competition).lines if row.player == player), None),
        )
        for competition in entered[:MOST_COMPETITIONS]
    ]
