"""A PostgreSQL and a Redis that belong to one test, on free loopback ports."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from tests.faults.processes import free_port, kill_family
from tests.support.api import eventually

PASSWORD = "p@ss/word#1"
AS_OWNER = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses to run as root


def postgres_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    assert initdb, "These tests need PostgreSQL's server (on Debian: apt-get install postgresql)."
    return Path(initdb).resolve().parent


class Postgres:
    """Empty, or a copy of a stopped one. Its user and its database are both `kortbord`."""

    def __init__(self, copy_of=None):
        self.folder = Path(tempfile.mkdtemp(prefix="kortbord-pg-"))  # pytest's are private
        self.port, self.copy_of = free_port(), copy_of
        self.url = f"postgres://kortbord@127.0.0.1:{self.port}/kortbord"

    def __enter__(self):
        if AS_OWNER:
            shutil.chown(self.folder, **AS_OWNER)
        if self.copy_of:
            self._run("cp", "-a", self.copy_of.folder / "data", "data")
            self.start()
            return self
        (self.folder / "password").write_text(PASSWORD)
        options = "-D data -U kortbord --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        self._run(postgres_programs() / "initdb", *options.split())
        self.start()
        self._run(postgres_programs() / "createdb", "-U", "kortbord", "kortbord")
        return self

    def __exit__(self, *_error):
        self.stop()
        shutil.rmtree(self.folder)

    @property
    def client_env(self):
        return {"PGHOST": "127.0.0.1", "PGPORT": str(self.port), "PGPASSWORD": PASSWORD}

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k ''"
        self._control("start", "--log", "log", "--options", options)

    def stop(self, mode="immediate"):
        """By default with no checkpoint, so the next start has to recover as after a crash."""
        if (self.folder / "data/postmaster.pid").exists():
            self._control("stop", "--mode", mode)

    def connect(self):
        return psycopg.connect(self.url, password=PASSWORD, autocommit=True)

    def _control(self, *arguments):
        self._run(postgres_programs() / "pg_ctl", "-D", "data", "--wait", *arguments)

    def _run(self, *command):
        env = os.environ | self.client_env
        subprocess.run(
            command, cwd=self.folder, env=env, stdout=subprocess.DEVNULL, check=True, **AS_OWNER
        )


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = ["redis-server", "--port", str(self.port), "--save", ""]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_error):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, "--bind", "127.0.0.1"], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        eventually(self._answers)

    def kill(self):
        kill_family(self.process)

    def connect(self):
        return redis.Redis.from_url(self.url, decode_responses=True)

    def _answers(self):
        try:
            with self.connect() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class PgBouncer:
    """A pool in transaction mode in front of a `Postgres`, as hosted databases offer."""

    def __init__(self, postgres):
        self.postgres, self.port = postgres, free_port()
        self.url = f"postgres://kortbord@127.0.0.1:{self.port}/kortbord"

    def __enter__(self):
        folder = self.postgres.folder
        (folder / "users").write_text(f'"kortbord" "{PASSWORD}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\nkortbord = host=127.0.0.1 port={self.postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\n"
            "pool_mode = transaction\ndefault_pool_size = 5\nserver_round_robin = 1\n"
        )
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "This test needs PgBouncer (on Debian: apt-get install pgbouncer)."
        self.process = subprocess.Popen([program, "-q", "pgbouncer.ini"], cwd=folder, **AS_OWNER)
        eventually(self._answers)
        return self

    def __exit__(self, *_error):
        kill_family(self.process)

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
