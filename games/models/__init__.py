from games.models.absence import Absence
from games.models.count import EndedCount
from games.models.game import GameMissing
from games.models.job import Job, Priority, Queue, WorkerTime
from games.models.match import BotFault, Checkpoint, Ending, Match, MatchStatus, Seat
from games.models.review import StoredReview
from games.models.sandbox import SandboxSelfTest
from games.models.seek import RatedMeetings, Seek
from games.models.web import Heartbeat, Outage, Wakeup

__all__ = [
    "Absence",
    "BotFault",
    "Checkpoint",
    "EndedCount",
    "Ending",
    "GameMissing",
    "Heartbeat",
    "Job",
    "Match",
    "MatchStatus",
    "Outage",
    "Priority",
    "Queue",
    "RatedMeetings",
    "SandboxSelfTest",
    "Seat",
    "Seek",
    "StoredReview",
    "Wakeup",
    "WorkerTime",
]
