"""Starting with wrong settings, and with the right ones for the internet."""

import os
import runpy
import socket
import ssl
import subprocess

import pytest
import redis
from celery import Celery
from django.core.exceptions import ImproperlyConfigured

from config import environment
from config.celery import redis_broker
from tests.support.server import KORTBORD, ROOT

SECRET = "".join(map(chr, range(48, 110)))


@pytest.fixture
def run(tmp_path):
    def run(*arguments, **env):
        env = {"PATH": os.environ["PATH"], "KORTBORD_HOME": str(tmp_path / "home"), **env}
        return subprocess.run(
            [KORTBORD, *arguments], env=env, capture_output=True, text=True, timeout=60
        )

    return run


@pytest.fixture
def nobody_there():
    """A PostgreSQL address on which nothing listens."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"postgres://user:hunter2@127.0.0.1:{bound.getsockname()[1]}/db"


def only_line(run):
    assert (run.returncode, run.stdout) == (1, "")
    (line,) = run.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://db"),
        ("DATABASE_URL", "postgres://user:hunter2/x@127.0.0.1/db"),
        ("DATABASE_URL", "postgres://user:hunter2@[::1/db"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1"),
        ("DATABASE_URL", "sqlite:////no/such/folder/db"),
        ("DATABASE_URL", "sqlite:///:memory:"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:port"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1/name"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1?no_such_option=1"),
        ("REDIS_URL", "rediss://:hunter2@127.0.0.1?ssl_cert_reqs=perhaps"),
        ("ALLOWED_HOSTS", "https://cards.example"),
        ("ALLOWED_HOSTS", "localhost,cards.example:8000"),
        ("KORTBORD_OPEN_SIGNUP", "maybe"),
        ("KORTBORD_BOT_SECONDS", "nan"),
        ("KORTBORD_SANDBOX_PACKAGES", "no/such/folder"),
        ("KORTBORD_BOTS_DIR", "/no/such/folder"),
        ("KORTBORD_HOME", "/dev/null/home"),
        ("KORTBORD_MAX_PLAYERS", "0"),
        ("KORTBORD_TRUSTED_PROXIES", "proxy.example"),
        ("KORTBORD_CORS_ORIGINS", "app.example"),
        ("KORTBORD_TLS", "true"),
        ("KORTBORD_DOMAIN", "https://cards.example"),
        ("KORTBORD_DOMAIN", "cards.example:8443"),
        ("KORTBORD_DOMAIN", "cards.example,www.cards.example"),
        ("KORTBORD_DOMAIN", ".cards.example"),
    ],
)
def test_a_bad_setting_names_itself(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured) as refusal:
        runpy.run_path(ROOT / "config/settings.py")
    (line,) = str(refusal.value).splitlines()
    assert name in line
    assert "hunter2" not in line


def test_and_stops_the_command_with_that_one_line(run):
    line = only_line(run("manage", "check", REDIS_URL="redis://:hunter2@127.0.0.1:port"))
    assert "REDIS_URL" in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "postgres://user:a%2Fb@[::1]:5432/db?sslmode=require"),
        ("DATABASE_URL", "postgresql:///db?host=/run/postgresql"),
        ("DATABASE_URL", "postgres://one:5432,two:5433/db"),
        ("DATABASE_URL", "postgres://?service=cards"),
        ("DATABASE_URL", "sqlite:////tmp/cards.sqlite3"),
        ("REDIS_URL", "redis://cache"),
        ("REDIS_URL", "rediss://user:a%2Fb@[::1]:6380/2?ssl_ca_certs=/etc/ca.pem"),
        ("ALLOWED_HOSTS", "*, .cards.example,[::1],127.0.0.1,"),
    ],
)
def test_an_unusual_setting_is_taken(monkeypatch, tmp_path, name, value):
    monkeypatch.setenv("KORTBORD_HOME", str(tmp_path))
    monkeypatch.setenv(name, value)
    environment.database(), environment.redis_url(), environment.hosts("ALLOWED_HOSTS")


def test_a_domain_adds_to_the_hosts_and_keeps_the_stated_proxies(monkeypatch):
    monkeypatch.setenv("KORTBORD_DOMAIN", "Cards.example")
    monkeypatch.setenv("ALLOWED_HOSTS", "other.example")
    monkeypatch.setenv("KORTBORD_TRUSTED_PROXIES", "192.0.2.0/24")
    settings = runpy.run_path(ROOT / "config/settings.py")
    assert settings["ALLOWED_HOSTS"] == ["cards.example", "other.example"]
    assert settings["TRUSTED_PROXIES"] == ["192.0.2.0/24"]


def test_a_home_that_cannot_be_written_names_itself(monkeypatch, tmp_path):
    monkeypatch.setenv("KORTBORD_HOME", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)  # no mode keeps root out
    with pytest.raises(ImproperlyConfigured, match="KORTBORD_HOME"):
        environment.home()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("redis://cache", {"host": "cache", "port": 6379, "db": 0, "password": None}),
        ("redis://cache/1?db=3&socket_timeout=2", {"db": 3}),
        ("redis://me:a%2Fb%40@[::1]:7/2", {"host": "::1", "username": "me", "password": "a/b@"}),
        ("redis://cache?password=a%3Ab", {"password": "a:b", "username": None}),
        ("rediss://cache", {"cert_reqs": ssl.CERT_REQUIRED, "check_hostname": True}),
        ("rediss://cache?ssl_cert_reqs=CERT_REQUIRED", {"cert_reqs": ssl.CERT_REQUIRED}),
        ("rediss://cache?ssl_cert_reqs=CERT_NONE", {"cert_reqs": ssl.CERT_NONE}),
        ("rediss://cache?ssl_cert_reqs=none", {"cert_reqs": ssl.CERT_NONE}),
        ("rediss://cache?ssl_ca_certs=/ca.pem", {"ca_certs": "/ca.pem", "cert_reqs": 2}),
    ],
)
def test_the_broker_and_the_rest_reach_redis_in_the_same_way(monkeypatch, url, expected):
    monkeypatch.setenv("REDIS_URL", url)
    monkeypatch.setattr(redis.Redis, "ping", lambda _: True)  # nothing is there to connect to
    app = Celery(set_as_current=False, fixups=[])
    app.conf.update(redis_broker(environment.redis_url()))
    brokers = app.connection().transport.create_channel(app.connection().transport).pool
    for pool in (brokers, redis.ConnectionPool.from_url(environment.redis_url())):
        connection = pool.make_connection()
        assert {name: getattr(connection, name) for name in expected} == expected


@pytest.mark.slow
def test_production_needs_a_secret(run, nobody_there):
    assert "SECRET_KEY" in only_line(run("web", DATABASE_URL=nobody_there))


@pytest.mark.slow
@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["worker"]])
def test_an_unreachable_database_is_named_but_not_its_password(run, nobody_there, command):
    line = only_line(run(*command, DATABASE_URL=nobody_there))
    assert "Cannot use the database" in line
    assert "hunter2" not in line


@pytest.mark.slow
def test_a_role_does_not_start_on_an_unmigrated_database(run):
    assert "kortbord manage migrate" in only_line(run("web"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "tls",
    [
        {"KORTBORD_TLS": "on", "KORTBORD_TRUSTED_PROXIES": "127.0.0.1"},
        {"KORTBORD_DOMAIN": "cards.example"},
    ],
)
def test_the_deployment_check_is_clean_behind_tls(run, tls):
    check = ("manage", "check", "--deploy", "--fail-level", "WARNING")
    result = run(*check, **tls, SECRET_KEY=SECRET)
    assert result.returncode == 0, result.stderr


@pytest.mark.slow
def test_the_generated_secret_is_private_and_lasts(run, tmp_path):
    run("manage", "version")
    file = tmp_path / "home/secret-key"
    secret = file.read_text()
    run("manage", "version")
    assert file.read_text() == secret
    assert len(secret) > 50
    assert file.stat().st_mode & 0o077 == 0
