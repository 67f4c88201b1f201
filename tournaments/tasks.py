from celery import shared_task

from games.services import jobs
from tournaments.services import batches, queueing, running


@shared_task(name=queueing.ADVANCE)
def advance(job_id: int) -> None:
    jobs.run(job_id, running.advance)


@shared_task(name=queueing.PLAY_BATCH)
def play_batch(job_id: int) -> None:
    jobs.run(job_id, batches.play_batch)


@shared_task(name="tournaments.sweep")
def sweep() -> None:
    queueing.advance_all()
