import os

import click
import httpx
from django.conf import settings

from config import environment
from config.cli import demo as demonstration
from config.cli.roles import host_option, port_option, workers_option
from config.cli.startup import listen_on
from config.cli.supervisor import Supervisor
from players.common.database import migrate
from tournaments.services import missing_games

ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@click.command()
@host_option
@port_option
@workers_option
@click.option("--demo", is_flag=True, help="Create an admin, a competition and two tournaments.")
def serve(host: str, port: int, workers: int, demo: bool) -> None:
    """Migrate, then run the web server, the workers and the scheduler until stopped."""
    with listen_on(host, port) as listener, Supervisor() as supervisor:
        address = ANY_ADDRESS.get(host, host)
        address = f"[{address}]" if ":" in address else address
        url = f"http://{address}:{listener.getsockname()[1]}"
        os.environ["ALLOWED_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, address])
        if demo and not environment.text("KORTBORD_UPLOADS"):
            os.environ["KORTBORD_UPLOADS"] = "true"  # Without a sandbox, an upload's error says so.
            settings.UPLOADS = True

        migrate()
        for warning in missing_games.in_words():
            click.echo(warning, err=True)
        # Delete queued messages, which may be from an incompatible version. The sweep resends them.
        for message in settings.QUEUE_DIR.glob("*.msg") if settings.QUEUE_DIR else ():
            message.unlink(missing_ok=True)
        fd = listener.fileno()
        supervisor.start("web server", "web", "--fd", fd, pass_fds=[fd])
        supervisor.start_workers(workers)
        supervisor.start("scheduler", "beat")
        while not _answers(url):
            supervisor.pause(restarting=False)
        click.echo(f"Kortbord is serving at {url} (Ctrl-C stops it)", err=True)
        if settings.DOMAIN:
            url = f"https://{settings.DOMAIN}"
            click.echo(f"Open it through your HTTPS proxy, at {url}", err=True)
        if demo:
            demonstration.run(url, supervisor.pause)
        supervisor.run_until_stopped()


def _answers(url: str) -> bool:
    try:
        return httpx.get(f"{url}/healthz", timeout=1, trust_env=False).is_success
    except httpx.TransportError:
        return False
