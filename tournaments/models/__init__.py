from tournaments.models.audit import AuditAction, AuditEntry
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
    "AuditAction",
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
