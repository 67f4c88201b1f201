"""The jobs that a competition waits for and that no worker could do."""

from uuid import UUID

from django.db.models import Q

from games.models import Job
from games.models.job import JobQuerySet
from games.services import jobs
from players.models import Account
from tournaments.models import Competition, CompetitionStatus, Submission
from tournaments.services.competitions import baselines
from tournaments.services.competitions.access import check_manager, get_competition
from tournaments.services.competitions.checking import CHECK_VERSION
from tournaments.services.queueing import jobs_of


def waiting_for(competition: Competition) -> list[str]:
    """A sentence for each different cause. It can name a bot's file, so it is for the organiser."""
    return sorted({_in_words(job) for job in _stalled(competition)})


def retry(by: Account, competition_id: UUID) -> Competition:
    """Have those jobs tried again at once, also any that were parked."""
    check_manager(by, competition := get_competition(competition_id))
    jobs.retry(_stalled(competition))
    return competition


def _stalled(competition: Competition) -> JobQuerySet:
    stalled = Job.objects.stalled()
    if competition.status == CompetitionStatus.CANCELLED or not stalled.exists():
        return stalled.none()
    entered = Submission.objects.entered_in(competition)
    awaited = [
        *(entered.undecided() | entered.undecided("in_time_at")).values_list("version", flat=True),
        *baselines.being_checked(competition).values_list("pk", flat=True),
    ]
    own = Q(task=CHECK_VERSION, target__in=list(map(str, awaited)))
    for tournament in [competition.ladder, *competition.tournaments.filter(ended_at=None)]:
        own |= Q(pk__in=jobs_of(tournament).values("pk"))
    return stalled.filter(own)


def _in_words(job: Job) -> str:
    what = "A check" if job.task == CHECK_VERSION else "Play"
    if job.parked:
        return f"{what} kept failing, and waits until it is retried. The cause: {job.cause}"
    return f"{what} waits for a worker that can run it, and then goes on by itself. {job.cause}"
