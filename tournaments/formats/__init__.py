"""Who meets whom. Pure: a format sees only counts and positions in the list of entrants."""

from tournaments.formats.format import Format
from tournaments.formats.round_robin import RoundRobin

FORMATS: dict[str, type[Format]] = {"round_robin": RoundRobin}


def format_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in FORMATS]
