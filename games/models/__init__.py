from games.models.absence import Absence
from games.models.job import Job, Queue
from games.models.match import BotFault, Ending, Match, MatchStatus, Seat
from games.models.web import Heartbeat, Wakeup

__all__ = [
    "Absence",
    "BotFault",
    "Ending",
    "Heartbeat",
    "Job",
    "Match",
    "MatchStatus",
    "Queue",
    "Seat",
    "Wakeup",
]
