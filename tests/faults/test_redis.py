import json
import signal
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.faults.processes import send
from tests.support.api import eventually, refused


def check_moves_are_accepted_without_redis(play):
    assert "Redis" in refused(play.api.get("/readyz"), 503, "unavailable")["detail"]
    friendly = play.organiser.new_match("north", "south", options={"target_score": 20})
    eventually(lambda: play.api.match(friendly)["status"] == "finished")
    assert play.statuses() == {"running"}  # the hosted seats have to wait


def test_redis_restarted_empty(play, undisturbed):
    play.reach_the_middle()
    # The worst moment: the worker has taken all the messages it may, and acknowledged none.
    pool = play.server.pool("live")
    send(signal.SIGSTOP, pool)
    time.sleep(2)
    play.server.redis.kill()
    send(signal.SIGCONT, pool)
    play.struck()
    check_moves_are_accepted_without_redis(play)
    play.server.redis.start()
    play.check(undisturbed)


def test_redis_frozen(play, undisturbed):
    play.reach_the_middle()
    send(signal.SIGSTOP, [play.server.redis.process.pid])
    play.struck()
    check_moves_are_accepted_without_redis(play)
    send(signal.SIGCONT, [play.server.redis.process.pid])
    play.check(undisturbed)


@contextmanager
def repeating_every_message(redis):
    """Watches what is pushed on to the queues and pushes it again. Counts the copies by queue."""
    copies = Counter()

    def repeat():
        for seen in monitor.listen():
            verb, _, arguments = seen["command"].partition(" ")
            if verb == "ECHO":
                return
            if verb == "LPUSH":
                queue, _, text = arguments.partition(" ")
                message = json.loads(text)
                if not message["properties"]["delivery_tag"].startswith("copy"):
                    message["properties"]["delivery_tag"] = f"copy-{uuid.uuid4()}"
                    client.lpush(queue, json.dumps(message))
                    copies[message["properties"]["delivery_info"]["routing_key"]] += 1

    with redis.connect() as client, client.monitor() as monitor, ThreadPoolExecutor() as threads:
        repeating = threads.submit(repeat)
        try:
            yield copies
        finally:
            client.echo("enough")
            repeating.result()


def test_every_task_delivered_twice_to_two_workers(play, undisturbed):
    play.server.start("worker 2")
    play.server.pool("bulk", "worker 2")
    with repeating_every_message(play.server.redis) as copies:
        play.reach_the_middle()
        play.struck()
        play.check(undisturbed)
    assert set(copies) == {"live", "bulk"}
