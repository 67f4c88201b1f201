from celery import shared_task
from django.utils import timezone

from games.services import clocks, hosting, jobs, store, wakeups


@shared_task(name=store.PLAY_HOSTED_SEATS)
def play_hosted_seats(job_id: int) -> None:
    jobs.run(job_id, hosting.play_hosted_seats)


@shared_task(name="games.sweep")
def sweep() -> None:
    now = timezone.now()
    jobs.resend_overdue(now)
    clocks.enforce(now)
    wakeups.forget_old(now)
