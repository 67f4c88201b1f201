from tournaments.models.audit import Act, AuditEntry
from tournaments.models.pace import Pace
from tournaments.models.rotation import Rotation, Stage
from tournaments.models.tournament import (
    Deals,
    Entry,
    EntryStatus,
    Scoreboard,
    Tournament,
    TournamentStatus,
)

__all__ = [
    "Act",
    "AuditEntry",
    "Deals",
    "Entry",
    "EntryStatus",
    "Pace",
    "Rotation",
    "Scoreboard",
    "Stage",
    "Tournament",
    "TournamentStatus",
]
