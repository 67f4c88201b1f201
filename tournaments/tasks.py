from celery import shared_task

from games.services import jobs
from tournaments.services import batches, nudges, running


@shared_task(name=nudges.ADVANCE)
def advance(job_id: int) -> None:
    jobs.run(job_id, running.advance)


@shared_task(name=nudges.PLAY_BATCH)
def play_batch(job_id: int) -> None:
    jobs.run(job_id, batches.play_batch)


@shared_task(name="tournaments.sweep")
def sweep() -> None:
    nudges.advance_all()
