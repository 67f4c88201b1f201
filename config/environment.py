"""Reading settings from the environment, with errors that name the variable."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_network
from pathlib import Path
from typing import Any

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from redis import ConnectionPool, RedisError

from games.bots.bot import BadBot
from games.bots.process.settings import BotSettings

SQLITE = "django.db.backends.sqlite3"
SQLITE_OPTIONS = {
    # IMMEDIATE takes the write lock at BEGIN, and so replaces SELECT ... FOR UPDATE.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    # On macOS only `fullfsync` makes a commit outlast a power cut. Other systems ignore it.
    # `secure_delete` overwrites what is deleted, so that erased data does not stay in the file.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
    "PRAGMA secure_delete=ON",
}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def items(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    value = text(name).lower()
    if value in ("1", "true", "yes", "on"):
        return True
    if value in ("", "0", "false", "no", "off"):
        return False
    raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")


def seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text(name) or default)) <= 86_400:
            return value
    raise ImproperlyConfigured(f"{name} must be a positive number of seconds, not {text(name)!r}.")


def count(name: str, default: int) -> int:
    with suppress(ValueError):
        if (value := int(text(name) or default)) > 0:
            return value
    raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {text(name)!r}.")


def choice(name: str, *choices: str) -> str:
    value = text(name).upper() or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def networks(name: str) -> list[str]:
    try:
        return [item if item == "*" else str(ip_network(item)) for item in items(name)]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list addresses or networks: {error}.") from None


def hosts(name: str) -> list[str]:
    for host in items(name):
        if not re.fullmatch(r"\[.+\]|[^/:]+", host):
            raise ImproperlyConfigured(f"{name} lists {host!r}; give no scheme, port or path.")
    return items(name)


def domain(name: str) -> str:
    if not re.fullmatch(r"([a-z0-9-]+(\.[a-z0-9-]+)*)?", value := text(name).lower()):
        raise ImproperlyConfigured(f"{name} must be one name such as example.org, not {value!r}.")
    return value


def origins(name: str) -> list[str]:
    listed = [item.rstrip("/") for item in items(name)]
    for origin in listed:
        if not re.fullmatch(r"\*|\w+://[^/]+", origin):
            raise ImproperlyConfigured(f"{name} lists {origin!r}; write it as https://host[:port].")
    return listed


def existing_folder(name: str) -> Path | None:
    if not text(name):
        return None
    folder = Path(text(name)).expanduser().resolve()
    if not folder.is_dir():
        raise ImproperlyConfigured(f"{name} is {folder}, which is not a folder.")
    return folder


def bot_settings(*private: Path | str | None) -> BotSettings:
    try:
        stated = BotSettings.from_environment(sandbox=flag("KORTBORD_SANDBOX_FILES"))
        return replace(stated, private=tuple(Path(path).absolute() for path in private if path))
    except BadBot as error:
        raise ImproperlyConfigured(str(error)) from None


def home() -> Path:
    """The data folder. It is made on first use, so a server that needs none has none."""
    folder = Path(text("KORTBORD_HOME") or platformdirs.user_data_dir("kortbord"))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KORTBORD_HOME cannot be {folder}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise ImproperlyConfigured(f"KORTBORD_HOME cannot be {folder}: it is not writable.")
    return folder


def queue_folder() -> Path:
    folder = home() / "queue"
    folder.mkdir(exist_ok=True)
    return folder


def generated_secret_key() -> str:
    file = home() / "secret-key"
    if not file.exists():
        # Creating a hard link is atomic, so processes that race all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.link(draft.name, file)
    return file.read_text().strip()


def redis_url() -> str:
    if not (url := text("REDIS_URL")):
        return ""
    # Celery's manual writes CERT_REQUIRED where redis-py's writes required.
    url = re.sub(r"(?i)(?<=[?&]ssl_cert_reqs=)(?:CERT_)?(\w+)", lambda mode: mode[1].lower(), url)
    with suppress(ValueError, TypeError, RedisError):
        if re.fullmatch(r"rediss?://[^/#]*(/\d*)?(\?.*)?", url):
            ConnectionPool.from_url(url).make_connection()  # checks the options; does not connect
            return url
    raise _bad_url(
        "REDIS_URL", "redis://[:password@]host[:port][/number][?redis-py's options], or rediss://"
    )


def database() -> dict[str, Any]:
    url = text("DATABASE_URL")
    if url:
        config = _parse_database_url(url)
    else:
        config = {"ENGINE": SQLITE, "NAME": str(home() / "kortbord.sqlite3")}
    if config["ENGINE"] == SQLITE:
        file = Path(config["NAME"])
        if file.name == ":memory:" or not os.access(file.parent, os.W_OK):
            raise ImproperlyConfigured(f"DATABASE_URL names {file}, where no file can be written.")
        config["OPTIONS"] = SQLITE_OPTIONS
    else:
        config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {})}
        config["DISABLE_SERVER_SIDE_CURSORS"] = True  # they do not survive PgBouncer
    # Threads are few and long-lived, so each keeps its connection.
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _parse_database_url(url: str) -> dict[str, Any]:
    if url.startswith(("postgres://", "postgresql://", "sqlite:///")):
        with suppress(ValueError):
            config: dict[str, Any] = environ.Env.db_url_config(url)
            if config.get("NAME") or "service" in config.get("OPTIONS", {}):
                return config
    raise _bad_url("DATABASE_URL", "postgres://user:password@host[:port]/name or sqlite:///file")


def _bad_url(name: str, form: str) -> ImproperlyConfigured:
    """An error that omits the value and the parser's message, as both may contain the password."""
    return ImproperlyConfigured(f"{name} must read {form}, with any password percent-encoded.")
