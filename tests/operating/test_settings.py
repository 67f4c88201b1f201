"""Starting with wrong settings, and with the right ones for the internet."""

import os
import socket
import subprocess

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment
from tests.support.server import KORTBORD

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
        ("ALLOWED_HOSTS", "https://cards.example"),
        ("ALLOWED_HOSTS", "localhost,cards.example:8000"),
        ("KORTBORD_OPEN_SIGNUP", "maybe"),
        ("KORTBORD_BOT_SECONDS", "nan"),
        ("KORTBORD_BOTS_DIR", "/no/such/folder"),
        ("KORTBORD_HOME", "/dev/null/home"),
        ("KORTBORD_MAX_PLAYERS", "0"),
        ("KORTBORD_TRUSTED_PROXIES", "proxy.example"),
        ("KORTBORD_CORS_ORIGINS", "app.example"),
        ("KORTBORD_TLS", "true"),
    ],
)
def test_a_bad_setting_names_itself(run, name, value):
    line = only_line(run("manage", "check", **{name: value}))
    assert name in line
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


def test_a_home_that_cannot_be_written_names_itself(monkeypatch, tmp_path):
    monkeypatch.setenv("KORTBORD_HOME", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)  # no mode keeps root out
    with pytest.raises(ImproperlyConfigured, match="KORTBORD_HOME"):
        environment.home()


@pytest.mark.parametrize(("query", "mode"), [("", "REQUIRED"), ("?ssl_cert_reqs=none", "NONE")])
def test_the_broker_checks_redis_certificate_unless_told_not_to(run, query, mode):
    script = "from config.celery import app; print(app.connection().ssl)"
    result = run("manage", "shell", "-c", script, REDIS_URL=f"rediss://127.0.0.1/0{query}")
    assert f"CERT_{mode}" in result.stdout


def test_production_needs_a_secret(run, nobody_there):
    assert "SECRET_KEY" in only_line(run("web", DATABASE_URL=nobody_there))


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["worker"]])
def test_an_unreachable_database_is_named_but_not_its_password(run, nobody_there, command):
    line = only_line(run(*command, DATABASE_URL=nobody_there))
    assert "Cannot use the database" in line
    assert "hunter2" not in line


def test_a_role_does_not_start_on_an_unmigrated_database(run):
    assert "kortbord manage migrate" in only_line(run("web"))


def test_the_deployment_check_is_clean_behind_tls(run):
    check = ("manage", "check", "--deploy", "--fail-level", "WARNING")
    tls = {"KORTBORD_TLS": "on", "KORTBORD_TRUSTED_PROXIES": "127.0.0.1", "SECRET_KEY": SECRET}
    result = run(*check, **tls)
    assert result.returncode == 0, result.stderr


def test_the_generated_secret_is_private_and_lasts(run, tmp_path):
    run("manage", "version")
    file = tmp_path / "home/secret-key"
    secret = file.read_text()
    run("manage", "version")
    assert file.read_text() == secret
    assert len(secret) > 50
    assert file.stat().st_mode & 0o077 == 0
