from tournaments.models.audit import AuditAction, AuditEntry
from tournaments.models.competition import Competition, CompetitionStatus, PairResult
from tournaments.models.member import Member, Submission, Team
from tournaments.models.pace import Pace
from tournaments.models.rotation import Rotation, Stage
from tournaments.models.similarity import MoveSample, PositionSet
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
    "MoveSample",
    "Pace",
    "PairResult",
    "PositionSet",
    "Rotation",
    "Scoreboard",
    "Stage",
    "Submission",
    "Team",
    "Tournament",
    "TournamentStatus",
]
