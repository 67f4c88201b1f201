"""Calls that waiting requests share."""

import asyncio
from threading import Event
from types import SimpleNamespace

import pytest

from config.web import threads


def share_while_one_runs(work, items, size=1):
    """The lists that `work` was called on, and each item's outcome."""
    calls, has_begun, may_end = [], Event(), Event()

    def noted(batch):
        calls.append(batch)
        has_begun.set()
        may_end.wait()
        return work(batch)

    async def share():
        pool = threads.ThreadPools()
        outcomes = [pool.share(noted, items[0], size)]
        await pool.play.call(has_begun.wait)
        outcomes += [pool.share(noted, item, size) for item in items[1:]]
        may_end.set()
        await pool.catch_up()
        return [outcome.exception() or outcome.result() for outcome in outcomes]

    return calls, asyncio.run(share())


@pytest.mark.django_db(transaction=True)
def test_what_queues_up_during_a_call_shares_the_next_up_to_a_size():
    size = threads.MOST_SHARED // 3 + 1
    calls, outcomes = share_while_one_runs(lambda batch: list(map(str.upper, batch)), "abcde", size)
    assert (calls, outcomes) == ([["a"], ["b", "c", "d"], ["e"]], list("ABCDE"))


@pytest.mark.django_db(transaction=True)
def test_a_failure_reaches_only_those_in_its_call():
    _, (failure, *others) = share_while_one_runs(lambda batch: [1 / n for n in batch], [0, 2, 4])
    assert (type(failure), others) == (ZeroDivisionError, [0.5, 0.25])


@pytest.mark.parametrize("is_play_waiting", [False, True])
def test_readers_pause_for_what_they_have_used_only_while_moves_wait(monkeypatch, is_play_waiting):
    pauses, cpu_times = [], iter([0, 0.1, 0, 60, 0, 0])

    async def note(seconds):
        pauses.append(seconds)

    async def read_three_times():
        pool = threads.LowPriorityPool(1, "read", lambda: is_play_waiting)
        return await asyncio.gather(*(pool.call(str, number) for number in range(3)))

    monkeypatch.setattr(asyncio, "sleep", note)
    monkeypatch.setattr(threads, "time", SimpleNamespace(thread_time=lambda: next(cpu_times)))
    assert asyncio.run(read_three_times()) == ["0", "1", "2"]
    assert pauses == (pytest.approx([0, 0.404, 1]) if is_play_waiting else [])
