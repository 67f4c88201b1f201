from tournaments.models.audit import AuditAction, AuditEntry
from tournaments.models.competition import (
    Competition,
    CompetitionStatus,
    Member,
    Rivalry,
    Submission,
)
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
    "Competition",
    "CompetitionStatus",
    "Deals",
    "Entry",
    "EntryStatus",
    "Member",
    "Pace",
    "Rivalry",
    "Rotation",
    "Scoreboard",
    "Stage",
    "Submission",
    "Tournament",
    "TournamentStatus",
]
