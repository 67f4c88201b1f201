from players.models.account import Account, AccountAction, AccountEvent, Role
from players.models.player import NAME_PATTERN, UPLOADS, Key, Player
from players.models.rating import Ladder, RatedTournament, Rating, RatingChange, Skill
from players.models.version import Source, Version, VersionStatus

__all__ = [
    "NAME_PATTERN",
    "UPLOADS",
    "Account",
    "AccountAction",
    "AccountEvent",
    "Key",
    "Ladder",
    "Player",
    "RatedTournament",
    "Rating",
    "RatingChange",
    "Role",
    "Skill",
    "Source",
    "Version",
    "VersionStatus",
]
