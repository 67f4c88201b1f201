"""A throwaway Kortbord for a benchmark: real processes, on loopback."""

import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg

from players.common.processes import KORTBORD

CORES = os.cpu_count() or 1
PASSWORD = "only for a benchmark"


class Client:
    """One kept connection. httpx would take as much CPU as the server that is being measured."""

    def __init__(self, port: int, key: str) -> None:
        self.port, self.key = port, key
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def open(self, method: str, path: str, body: str | None = None) -> http.client.HTTPResponse:
        path = path if path.startswith("/") else f"/api/v1/{path}"
        self.connection.request(method, path, body and body.encode(), self.headers)
        response = self.connection.getresponse()
        assert response.status < 400, (path, response.status, response.read())
        return response

    def get(self, path: str) -> Any:
        return json.load(self.open("GET", path))

    def post(self, path: str, /, **body: Any) -> Any:
        return json.load(self.open("POST", path, json.dumps(body)))

    def upload(self, player: str, code: str) -> None:
        form = httpx.Request("POST", "/", files={"file": ("bot.py", code.encode())})
        headers = self.headers | {"Content-Type": form.headers["Content-Type"]}
        self.connection.request("POST", f"/api/v1/players/{player}/versions/", form.read(), headers)
        response = self.connection.getresponse()
        assert response.status == 201, response.read()
        response.read()

    def new_player(self, name: str) -> "Client":
        return Client(self.port, self.post("players/", name=name)["key"])


@dataclass
class Deployment:
    port: int
    key: str
    """An admin's."""
    web: psutil.Process
    workers: psutil.Process
    database: str
    """A PostgreSQL URL, or the path of an SQLite file."""
    env: dict[str, str]

    def new_organiser(self, name: str) -> Client:
        create = [*KORTBORD, "account", "create", name, "--organiser"]
        return Client(self.port, subprocess.check_output(create, env=self.env, text=True).strip())

    def admin(self) -> Client:
        return Client(self.port, self.key)

    def ask_postgres(self, query: str) -> Any:
        with psycopg.connect(self.database) as connection:
            return connection.execute(query).fetchall()[0][0]


@contextmanager
def deployed(*, production: bool, **settings: str) -> Iterator[Deployment]:
    """On the PostgreSQL and Redis that the environment names, or else embedded."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        name = f"kortbord_bench_{uuid.uuid4().hex}"
        env = os.environ | {
            "PYTHONPATH": str(Path(__file__).parents[1]),
            "KORTBORD_HOME": home,
            "TMPDIR": home,  # A worker that is killed leaves its temporary files behind.
            "KORTBORD_REDIS_PREFIX": name,
            "KORTBORD_LOG_LEVEL": "WARNING",
            # Still counted, but one account stands in for a whole server's.
            "KORTBORD_MAX_REQUESTS": "10000000",
            "KORTBORD_MAX_OPEN_MATCHES": "100000",
            "DATABASE_URL": stack.enter_context(_new_database(name)) if production else "",
            "REDIS_URL": os.environ["REDIS_URL"] if production else "",
            **settings,
        }
        create = [*KORTBORD, "account", "create", "admin", "--admin", "--password", PASSWORD]
        subprocess.run([*KORTBORD, "manage", "migrate", "-v0"], env=env, check=True)
        key = subprocess.check_output(create, env=env, text=True).strip()

        def start(*command: str, **options: Any) -> psutil.Process:
            child = stack.enter_context(subprocess.Popen(command, env=env, **options))
            stack.callback(child.terminate)
            return psutil.Process(child.pid)

        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=2048))
        fd = listener.fileno()
        start(*KORTBORD, "beat")
        deployment = Deployment(
            port=listener.getsockname()[1],
            key=key,
            web=start(sys.executable, "-P", "-m", "benchmarks.web", "--fd", str(fd), pass_fds=[fd]),
            workers=start(*KORTBORD, "worker", "--workers", str(CORES)),
            database=env["DATABASE_URL"] or str(Path(home, "kortbord.sqlite3")),
            env=env,
        )
        _await_workers(deployment.admin())
        yield deployment


def wait_until(condition: Callable[[], object], seconds: float = 1800, step: float = 0.1) -> None:
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "The benchmark is stuck."
        time.sleep(step)


def _await_workers(admin: Client) -> None:
    def all_are_up() -> bool:
        lines = admin.open("GET", "/metrics").read().decode().splitlines()
        return all(line.endswith("1.0") for line in lines if line.startswith("kortbord_worker_up"))

    with closing(admin.connection):
        wait_until(all_are_up, seconds=120)


@contextmanager
def _new_database(name: str) -> Iterator[str]:
    url = os.environ["DATABASE_URL"]
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(url)._replace(path=name).geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
