"""A real `kortbord serve`, on the database and broker that the environment names."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx
import psycopg

from tests.support.api import Api, eventually

ROOT = Path(__file__).parents[2]
KORTBORD = Path(os.environ.get("INSTALLED_PYTHON", sys.executable)).with_name("kortbord")
POSTGRES_URL = (
    os.environ.get("DATABASE_URL", "") if "postgres" in os.environ.get("DATABASE_URL", "") else ""
)


def children(pid):
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True)
    return [int(child) for child in listed.stdout.split()]


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


@cache
def template(on_postgres):
    """A server that never starts, whose migrated database the others copy. It lasts until exit."""
    atexit.register((stack := ExitStack()).close)
    server = Server(Path(stack.enter_context(TemporaryDirectory())), migrated=False)
    if on_postgres:
        server._on_postgres(f"CREATE DATABASE {server.name}")
        stack.callback(server._on_postgres, f"DROP DATABASE {server.name} WITH (FORCE)")
    else:
        server.env["DATABASE_URL"] = ""
    run = server.run("manage", "migrate")
    assert run.returncode == 0, run.stderr
    return server


class Server:
    """Its database is a copy of a migrated one, or empty with `migrated=False`."""

    def __init__(self, folder, *, migrated=True, **env):
        self.folder, self.name = folder, f"kortbord_test_{uuid.uuid4().hex}"
        self.migrated = migrated
        self.process, self.port = None, 0
        self.env = os.environ | {
            "KORTBORD_HOME": str(folder / "home"),
            "KORTBORD_REDIS_PREFIX": f"{self.name}:",
            "DATABASE_URL": "",
            "COLUMNS": "100",
            **env,
        }
        if POSTGRES_URL:
            self.env["DATABASE_URL"] = urlsplit(POSTGRES_URL)._replace(path=self.name).geturl()
        self.http = httpx.Client(timeout=60, trust_env=False, limits=httpx.Limits())
        self.api = Api(self._send)

    def __enter__(self):
        if not self.migrated:
            self._on_postgres(f"CREATE DATABASE {self.name}")
        elif not self.env["DATABASE_URL"]:
            (home := self.folder / self.env["KORTBORD_HOME"]).mkdir(0o700, exist_ok=True)
            shutil.copy(template(on_postgres=False).folder / "home/kortbord.sqlite3", home)
        elif POSTGRES_URL:
            original = template(on_postgres=True).name
            self._on_postgres(f"CREATE DATABASE {self.name} TEMPLATE {original}")
        return self

    def __exit__(self, *_error):
        self.http.close()
        if self.process:
            self.process.kill()  # quicker than a stop, and its children still go with it
            self.process.wait()
        print(self.log)  # noqa: T201 (pytest shows it when a test fails)
        self._on_postgres(f"DROP DATABASE {self.name} WITH (FORCE)")

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self._read("stderr")

    @property
    def output(self):
        return self._read("stdout")

    def start(self, *arguments, command=(KORTBORD,), **options):
        """On any free port at first, and on the same one after a stop."""
        with (self.folder / "stdout").open("w") as out, (self.folder / "stderr").open("w") as err:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", str(self.port), "--workers", "2", *arguments],
                env=self.env,
                cwd=self.folder,
                stdout=out,
                stderr=err,
                **options,
            )
        eventually(lambda: "is serving at" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.port = int(re.search(r"is serving at http://[\d.]+:(\d+)", self.log)[1])
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            return self.process.wait(60)
        return None

    def run(self, *arguments, **options):
        """Another `kortbord` command, with this server's settings."""
        return subprocess.run(
            [KORTBORD, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )

    def account(self, name, *flags):
        return self.api.using(
            self.run("account", "create", name, *flags, check=True).stdout.strip()
        )

    def child(self, role):
        """The id of the process that `serve` started for this role."""
        (pid,) = [
            pid
            for pid in children(self.process.pid)
            if f"config {role}" in Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
        ]
        return pid

    def _send(self, method, path, query, content, content_type, headers):
        headers = {"Content-Type": content_type, **headers}
        return self.http.request(
            method, self.url + path, params=query, content=content, headers=headers
        )

    def _read(self, stream):
        file = self.folder / stream
        return file.read_text() if file.exists() else ""

    def _on_postgres(self, statement):
        if POSTGRES_URL:
            with psycopg.connect(POSTGRES_URL, autocommit=True) as connection:
                connection.execute(statement)
