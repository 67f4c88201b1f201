"""What a remote player's move costs the web process, on PostgreSQL and Redis."""

import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count, cycle, islice
from statistics import median

from benchmarks.deployment import Client, Deployment, deployed
from benchmarks.figures import compare, cpu_seconds, milliseconds
from games.engine.referee import Referee
from games.rules import GAMES

BLOCKS = 5
BATCH = 100
PARKED = 1000
PARKED_A_KEY = 10
SEATED = ["north", "south"]


class Table:
    """Two remote players, whose matches alternate between the games and run to their ends."""

    def __init__(self, deployment: Deployment) -> None:
        self.owner = deployment.admin()
        self.players = [self.owner.new_player(name) for name in SEATED]
        self._games, self._seeds = cycle(GAMES), map(str, count())
        self._cursor = ""

    def new_match(self) -> tuple[str, Referee]:
        game, seed = next(self._games), next(self._seeds)
        match = self.owner.post("matches/", game=game, players=SEATED, seed=seed, move_seconds=3600)
        return match["id"], Referee.start(GAMES[game], len(SEATED), {}, seed)

    def single_moves(self, moves: int) -> list[Callable[[], object]]:
        """Requests that are worked out beforehand, from the seeds, so that no others are needed."""
        requests: list[Callable[[], object]] = []
        while len(requests) < moves:
            match_id, referee = self.new_match()
            while (seat := referee.to_move) is not None:
                body = {"turn": referee.turn, "move": referee.legal_moves()[0]}
                requests.append(
                    partial(self.players[seat].post, f"matches/{match_id}/moves/", **body)
                )
                referee.play(referee.legal_moves()[0])
        return requests

    def batches(self, rounds: int) -> list[Callable[[], object]]:
        running = self.owner.get("matches/?status=running&limit=500")["results"]
        for _ in range(2 * BATCH - len(running)):
            self.new_match()
        return [self._poll_and_move] * rounds

    def _poll_and_move(self) -> None:
        news = self.owner.get(f"turns/?since={self._cursor}")
        self._cursor = news["cursor"]
        moves = [
            {"match": match["id"], "turn": match["turn"], "move": match["legal_moves"][0]}
            for match in news["turns"]
        ]
        results = self.owner.post("moves/", moves=moves)["results"]
        assert [result["status"] for result in results] == [200] * BATCH


def main() -> None:
    with deployed(production=True) as deployment:
        table = Table(deployment)
        measure_cpu(deployment, table)
        measure_parked_polls(deployment, table)


def measure_cpu(deployment: Deployment, table: Table) -> None:
    def cpu_ms(requests: list[Callable[[], object]]) -> float:
        before = cpu_seconds(deployment.web)
        for request in requests:
            request()
        return 1000 * (cpu_seconds(deployment.web) - before) / len(requests)

    empty_requests: list[Callable[[], object]] = [partial(table.owner.get, "empty/")] * 1000
    blocks = [
        (cpu_ms(empty_requests), cpu_ms(table.single_moves(400)), cpu_ms(table.batches(30)) / BATCH)
        for _ in range(BLOCKS)
    ]
    empty, single, batched = map(median, zip(*blocks, strict=True))
    compare("CPU for one move, against an empty view", single, empty, "ms")
    compare("CPU a move polled and sent in batches", batched, empty, "ms")


def measure_parked_polls(deployment: Deployment, table: Table) -> None:
    keys = [table.owner.new_player(f"idle-{n}").key for n in range(PARKED // PARKED_A_KEY)]
    alone: list[float] = []
    crowded: list[float] = []
    threads = connections = 0
    for _ in range(3):
        alone += map(milliseconds, table.single_moves(300))
        moves = table.single_moves(300)
        with parked(deployment, keys):
            crowded += map(milliseconds, moves)
            threads = max(threads, deployment.web.num_threads())
            connections = max(connections, _database_connections(deployment))
    what = f"A move's median latency with {PARKED:,} polls parked"
    compare(what, median(crowded), median(alone), "ms")
    print(f"  {threads} threads, {connections} database connections")


@contextmanager
def parked(deployment: Deployment, keys: list[str]) -> Iterator[None]:
    with ExitStack() as stack:
        polls = []
        for key in islice(cycle(keys), PARKED):
            client = Client(deployment.port, key)
            stack.callback(client.connection.close)
            client.connection.request("GET", "/api/v1/turns/?wait=30", headers=client.headers)
            polls.append(client.connection.sock)
        while deployment.web.cpu_percent(0.5) > 20:
            pass  # each poll's view runs once before it parks
        yield
        assert not any(map(_is_answered, polls)), "A poll was not parked to the end."


def _is_answered(poll: socket.socket) -> bool:
    poll.setblocking(False)
    try:
        poll.recv(1)
    except BlockingIOError:
        return False
    return True


def _database_connections(deployment: Deployment) -> int:
    port = deployment.ask_postgres("SELECT inet_server_port()")
    return sum(bool(c.raddr and c.raddr.port == port) for c in deployment.web.net_connections())


if __name__ == "__main__":
    main()
