"""Set-ups that users have and this machine has not, made or imitated with real processes."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.faults.deployments import Embedded, Production
from tests.faults.play import playing
from tests.faults.processes import arguments_of, family, free_port
from tests.faults.services import PgBouncer, Postgres, Redis

SPAWN = """
from billiard import context
context._default_context._default_context = context._concrete_contexts["spawn"]
"""
"""What billiard does when it finds itself on macOS."""


def check_it_plays(server, undisturbed):
    with playing(server, server.account("organiser", "--organiser")) as play:
        play.start()
        assert play.finish() == undisturbed
    assert "Traceback" not in server.log


def spawn_like_macos(server):
    """Also leaves decoys in the working folder, which a spawned Python would import from."""
    (server.folder / "site").mkdir()
    (server.folder / "site/sitecustomize.py").write_text(SPAWN)
    server.env["PYTHONPATH"] = str(server.folder / "site")
    for decoy in ("config", "billiard", "random"):
        (server.folder / f"{decoy}.py").write_text("raise ImportError('A decoy ran.')")


def is_spawning(process):
    return any("--billiard-fork" in arguments_of(pid) for pid in family(process.pid))


def test_spawned_workers_on_the_embedded_broker(tmp_path, undisturbed):
    with Embedded(tmp_path) as server:
        spawn_like_macos(server)
        check_it_plays(server.start(), undisturbed)
        assert is_spawning(server.process)


def test_spawned_workers_on_redis(tmp_path, undisturbed):
    with (
        Postgres() as postgres,
        Redis(tmp_path) as redis,
        Production(tmp_path, postgres, redis) as server,
    ):
        spawn_like_macos(server)
        server.commands["worker"] += ["--queue", "live"]
        server.commands["bulk"] = ["kortbord", "worker", "--queue", "bulk", "--workers", "1"]
        server.run("manage", "migrate", check=True)
        check_it_plays(server.start(), undisturbed)
        assert is_spawning(server.running["bulk"])


def test_pgbouncer_in_transaction_mode(tmp_path, undisturbed):
    with (
        Postgres() as postgres,
        PgBouncer(postgres) as pool,
        Redis(tmp_path) as redis,
        Production(tmp_path, pool, redis) as server,
    ):
        with ThreadPoolExecutor() as threads:  # both migrate, so one has to wait for the other
            assert all(threads.map(server.account, ["first", "second"]))
        check_it_plays(server.start(), undisturbed)
        with postgres.connect() as database:
            assert not database.execute(
                "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"
            ).rowcount


def test_redis_over_tls_with_its_options_in_the_query(tmp_path, undisturbed):
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", "key.pem", "-out", "cert.pem"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files]
    subprocess.run(request, cwd=tmp_path, check=True, capture_output=True)
    redis, port = Redis(tmp_path), free_port()
    redis.command += ["--tls-port", str(port), "--tls-auth-clients", "no"]
    redis.command += ["--tls-cert-file", "cert.pem", "--tls-key-file", "key.pem"]
    query = f"db=3&ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={tmp_path}/cert.pem"

    with Postgres() as postgres, redis, Production(tmp_path, postgres, redis) as server:
        server.env["REDIS_URL"] = f"rediss://127.0.0.1:{port}?{query}"
        server.run("manage", "migrate", check=True)
        check_it_plays(server.start(), undisturbed)
        with redis.connect() as client:
            assert list(client.info("keyspace")) == ["db3"]
