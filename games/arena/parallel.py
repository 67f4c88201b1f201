"""Spreading numbered jobs over processes that each keep something open, such as their bots."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from players.common.platforms import STOP_SIGNALS, worker_context

T = TypeVar("T")


class WorkerDied(Exception):
    pass


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_parallel(
    work: Callable[[range], Iterator[T]], count: int, processes: int
) -> Iterator[Iterator[T]]:
    """The results of jobs 0 to `count` - 1, in order. `work` yields one for each job of a share.

    A `Pool` would wait for ever for a worker that was killed, and an executor cannot stop one.
    On Windows, `work` is pickled.
    """
    processes = min(processes, count)
    context = worker_context()
    with ExitStack() as stack:
        readers: list[Connection] = []
        for first in range(processes):
            reader, writer = context.Pipe(duplex=False)
            readers.append(stack.enter_context(reader))
            share = range(first, count, processes)
            worker = context.Process(target=_serve, args=(work, share, writer, readers))
            with writer:
                worker.start()
            stack.callback(worker.join)
            stack.callback(worker.kill)
        yield (_receive(readers[job % processes]) for job in range(count))


def _serve(
    work: Callable[[range], Iterator[T]], share: range, out: Connection, readers: list[Connection]
) -> None:
    for stop in STOP_SIGNALS:
        signal.signal(stop, lambda *_: None)  # These are the parent's to deal with.
    for reader in readers:
        reader.close()  # So that the parent's death breaks the pipe, which ends this process.
    with suppress(BrokenPipeError):
        try:
            for result in work(share):
                out.send(result)
        except Exception as error:
            out.send(error)


def _receive(reader: Connection) -> Any:
    try:
        result = reader.recv()
    except EOFError:
        raise WorkerDied("A worker process was killed, perhaps for want of memory.") from None
    if isinstance(result, Exception):
        raise result
    return result
