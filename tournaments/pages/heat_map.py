from tournaments.standings.shapes import Encounters, Standing
from tournaments.standings.state import TournamentState

HEAT_MAP_SIZE = 16


def heat_map_of(
    state: TournamentState, standings: list[Standing]
) -> list[tuple[str, list[tuple[str, Encounters | None]]]]:
    """The leaders against each other, in the order of the standings. Empty before any result."""
    leaders = [row["player"] for row in standings[:HEAT_MAP_SIZE]]
    met = state.head_to_head(only=leaders)
    rows = [(name, [(other, met[name].get(other)) for other in leaders]) for name in leaders]
    return rows if any(found for _, cells in rows for _, found in cells) else []
