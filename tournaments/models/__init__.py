from tournaments.models.audit import AuditAction, AuditEntry
from tournaments.models.competition import (
    Competition,
    CompetitionStatus,
    Member,
    PairResult,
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
    "PairResult",
    "Rotation",
    "Scoreboard",
    "Stage",
    "Submission",
    "Tournament",
    "TournamentStatus",
]
