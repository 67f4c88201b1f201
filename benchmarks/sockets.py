"""What idle WebSockets cost: memory, and the time of other players' moves."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from multiprocessing import Event, Process, synchronize

from benchmarks.baseline import compare_rounds
from benchmarks.deployment import Deployment, deployed, wait_until
from benchmarks.remote_bots import Crowd, SocketConnection
from config.cli.startup import raise_file_limit

SOCKETS = 5000
ROUNDS = 3


@contextmanager
def idle_sockets(deployment: Deployment, keys: list[str]) -> Iterator[None]:
    """Another process holds them, and answers their pings."""
    are_open = Event()
    holder = Process(target=lambda: asyncio.run(_hold(deployment.port, keys, are_open)))
    holder.start()
    try:
        assert are_open.wait(300)
        yield
        assert deployment.web.num_fds() > SOCKETS, "A socket did not stay open."
    finally:
        holder.kill()
        holder.join()
        wait_until(lambda: deployment.web.num_fds() < 100)


async def _hold(port: int, keys: list[str], are_open: synchronize.Event) -> None:
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as readers:
        for key in keys:
            socket = await stack.enter_async_context(SocketConnection(port))
            await socket.open(key)
            await socket.receive()
            readers.create_task(socket.receive())
        are_open.set()


def measure(deployment: Deployment) -> None:
    owner = deployment.admin()
    keys = [owner.new_player(f"idle-{number}").key for number in range(SOCKETS)]
    pair, alone, crowded, kilobytes = Crowd(deployment, 2), [], [], []
    for _ in range(ROUNDS):
        alone.append(pair.median_latency_ms())
        before = deployment.web.memory_info().rss
        with idle_sockets(deployment, keys):
            kilobytes.append((deployment.web.memory_info().rss - before) / SOCKETS / 1000)
            crowded.append(pair.median_latency_ms())
    compare_rounds(f"A move's median latency with {SOCKETS:,} idle sockets", crowded, alone, "ms")
    print(f"  {kilobytes[0]:.0f} kB for each socket")  # Later rounds reuse freed memory.


def main() -> None:
    raise_file_limit()
    for production in (False, True):
        print("Production" if production else "Embedded")
        with deployed(production=production, KORTBORD_MAX_PLAYERS="10000") as deployment:
            measure(deployment)


if __name__ == "__main__":
    main()
