from players.models.account import Account, AccountAction, AccountEvent, Role
from players.models.player import NAME_PATTERN, Key, Player, PlayerKind
from players.models.rating import Leaderboard, Rating, RatingChange, RatingPeriod, Skill
from players.models.version import Source, Version, VersionStatus

__all__ = [
    "NAME_PATTERN",
    "Account",
    "AccountAction",
    "AccountEvent",
    "Key",
    "Leaderboard",
    "Player",
    "PlayerKind",
    "Rating",
    "RatingChange",
    "RatingPeriod",
    "Role",
    "Skill",
    "Source",
    "Version",
    "VersionStatus",
]
