"""Calls that waiting requests share."""

import asyncio
from threading import Event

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
        await pool.general.call(has_begun.wait)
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
