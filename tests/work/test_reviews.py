"""A worker computes a match's review once, and its readers take nobody's share of the workers."""

from dataclasses import replace

import pytest

from games.bots.house.network import Network
from games.models import Job, Queue, StoredReview, WorkerTime
from games.rules import GAMES
from games.services import reviews, store, workers
from tests.support.api import ok
from tests.support.work import deliver, work


@pytest.fixture
def finished(owner):
    """Plays this many short matches, and returns their ids."""

    def play(count):
        short = {"options": {"round_limit": 1}}
        ids = [owner.new_match("greedy", "greedy", **short)["id"] for _ in range(count)]
        work()
        return ids

    return play


@pytest.fixture
def ask(client):
    return lambda match: client.get(f"/matches/{match}/review/")


def refusal(response):
    return ok(response, 503)["code"]


def test_only_the_job_runs_the_network_and_only_once(finished, ask, monkeypatch):
    (match,), calls, evaluate = finished(1), [], Network.evaluate
    monkeypatch.setattr(Network, "evaluate", lambda *args: calls.append(1) or evaluate(*args))

    assert {refusal(ask(match)) for _ in range(3)} == {"review_not_ready"}
    assert not calls
    deliver(Job.objects.get(queue=Queue.BULK))
    in_the_job = len(calls)

    assert len(ok(ask(match))["seats"]) == 2
    assert len(calls) == in_the_job > 0
    assert not Job.objects.exists()


def test_a_reader_writes_nothing_while_the_job_waits(finished, ask, django_assert_num_queries):
    (match,) = finished(1)
    ask(match)
    with django_assert_num_queries(3):
        ask(match)


def test_the_jobs_are_limited(finished, ask, monkeypatch):
    monkeypatch.setattr(reviews, "MOST_JOBS", 2)
    *_, last = matches = finished(3)

    assert {refusal(ask(match)) for match in matches} == {"review_not_ready"}

    assert Job.objects.count() == 2
    work()
    ask(last)
    work()
    ok(ask(last))


def test_reviews_and_an_accounts_matches_take_turns(owner, finished, ask):
    matches = finished(6)
    WorkerTime.objects.update(seconds=0.001)
    for match in matches:
        ask(match)
    playing = owner.new_match("greedy", "greedy")

    deliver(first := workers.next_job(Queue.BULK))

    assert first.task == reviews.REVIEW_MATCH
    assert workers.next_job(Queue.BULK).target == playing["id"]


def test_new_weights_give_a_new_review(finished, ask, monkeypatch, tmp_path):
    (match,), lama = finished(1), GAMES["lama"]
    ask(match), work()
    before = ok(ask(match))
    network = Network.load(lama.encoding, lama.weights)
    network.layers[-1][1][-1] += 4096
    network.save(weights := tmp_path / "weights.npz")
    monkeypatch.setitem(GAMES, "lama", replace(lama, weights=weights))

    assert refusal(ask(match)) == "review_not_ready"
    work()

    assert ok(ask(match)) != before
    assert StoredReview.objects.count() == 1


def test_a_deleted_match_leaves_no_review_and_no_job(finished, ask):
    stored, waiting = finished(2)
    ask(stored), work(), ask(waiting)

    store.delete_ended([stored, waiting])
    work()

    assert not StoredReview.objects.exists()
    assert {ask(stored).status_code, ask(waiting).status_code} == {404}


def test_a_game_whose_version_is_gone_leaves_no_job(finished, ask, monkeypatch):
    (match,) = finished(1)
    ask(match)
    monkeypatch.setitem(GAMES, "lama", replace(GAMES["lama"], version=2))

    work()

    assert ask(match).status_code == 404


def test_a_reader_is_told_when_the_job_keeps_failing(finished, ask, monkeypatch, tmp_path):
    (match,) = finished(1)
    (weights := tmp_path / "weights.npz").write_text("damaged")
    monkeypatch.setitem(GAMES, "lama", replace(GAMES["lama"], weights=weights))

    while refusal(ask(match)) == "review_not_ready":
        deliver(Job.objects.get())

    assert refusal(ask(match)) == "review_failed"
    assert Job.objects.get().parked
