"""Who meets whom. Pure: a format sees only counts and positions in the list of entrants."""

from tournaments.formats.balanced import Balanced
from tournaments.formats.evaluations import AgainstBaseline, LateEntry
from tournaments.formats.format import Format
from tournaments.formats.gauntlet import Gauntlet
from tournaments.formats.knockout import Knockout
from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.swiss import Swiss

FORMATS: dict[str, type[Format]] = {
    "round_robin": RoundRobin,
    "swiss": Swiss,
    "knockout": Knockout,
    "gauntlet": Gauntlet,
}
"""Those that an organiser can choose for a tournament."""

BASELINE, LATE_ENTRY = "baseline", "late_entry"
EVALUATIONS: dict[str, type[Format]] = {BASELINE: AgainstBaseline, LATE_ENTRY: LateEntry}

ALL_FORMATS = FORMATS | EVALUATIONS | {"balanced": Balanced}


def format_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in ALL_FORMATS]
