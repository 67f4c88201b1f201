import signal
import time

from tests.faults.deployments import LEASE_SECONDS
from tests.faults.processes import kill_family, send


def test_a_worker_child_killed_in_a_batch_of_hosted_matches(play, undisturbed):
    [child] = play.server.pool("bulk")
    send(signal.SIGSTOP, [child])  # or it would have played every batch before the middle
    play.reach_the_middle()
    with play.server.frozen_in_mid_job("bulk"):
        send(signal.SIGKILL, [child])
    play.struck()
    play.check(undisturbed)


def test_worker_children_killed_in_live_matches(play, undisturbed):
    play.reach_the_middle()
    with play.server.frozen_in_mid_job("live") as children:
        send(signal.SIGKILL, children)
    play.struck()
    play.check(undisturbed)


def test_a_whole_worker_killed_and_its_work_taken_by_another(play, undisturbed):
    play.reach_the_middle()
    with play.server.frozen_in_mid_job("live"):
        play.server.kill("worker")
    play.struck()
    play.server.start("worker 2")
    play.check(undisturbed)


def test_beat_killed(play, undisturbed):
    play.reach_the_middle()
    play.server.kill("beat")
    play.struck()
    time.sleep(LEASE_SECONDS)
    play.server.start("beat")
    play.check(undisturbed)


def test_the_web_server_killed(play, undisturbed):
    play.reach_the_middle()
    with play.outage_longer_than_the_clock():
        play.server.kill("web")
    play.server.start("web")
    play.south.play_on()
    play.check(undisturbed)


def test_everything_killed_in_the_embedded_set_up(embedded_play, undisturbed):
    play = embedded_play
    play.reach_the_middle()
    with play.outage_longer_than_the_clock():
        kill_family(play.server.process)
    play.server.start()
    play.south.play_on()
    play.check(undisturbed)
