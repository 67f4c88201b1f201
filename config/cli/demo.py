"""`serve --demo`: an admin, a competition to join, and a tournament of each game to look at."""

import json
import secrets
import shlex
from collections.abc import Callable

import click
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from games.bots.process.sandbox import self_test
from games.cli.tables import print_standings
from games.engine.game import AnyGame
from games.rules import GAMES
from games.services.bots import house_bots
from players.common.refusals import Refusal
from players.models import Account
from players.services.accounts import create_account
from tournaments.models import Competition, Tournament
from tournaments.services import organising
from tournaments.services.competitions.organising import create_competition

ADMIN = "admin"
COMPETITION = "Demo competition"
ROTATIONS = 5


def run(url: str, pause: Callable[[], None]) -> None:
    """Create the demo on a first start, wait for its tournaments, and print their standings."""
    click.echo(f"Home         {url}/\nAPI docs     {url}/api/docs/\nDashboard    {url}/admin/")
    click.echo(f"Hand in      {url}/hand-in/")
    if not Account.objects.filter(username__iexact=ADMIN).exists():
        _first_start(url)
    click.echo(f"Competition  {_invitation(url)}")
    demos = Tournament.objects.filter(organiser__username=ADMIN, name__in=_names().values())
    with Progress(
        *Progress.get_default_columns()[:2],
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
    ) as progress:
        bars = {t.pk: progress.add_task(t.name, total=t.total_matches) for t in demos}
        while not all(tournament.is_over for tournament in demos):
            pause()
            demos = demos.all()
            for tournament in demos:
                progress.update(bars[tournament.pk], completed=tournament.finished_matches)
    for tournament in demos.order_by("created_at"):
        click.echo()
        print_standings(tournament.name, tournament.standings())
        click.echo(f"{url}/tournaments/{tournament.pk}/")


def _invitation(url: str) -> str:
    """The link to the demo's competition, which is opened if need be, or why there is none."""
    admin = Account.objects.get(username__iexact=ADMIN)
    competition = (
        Competition.objects.filter(ladder__organiser=admin, ladder__name=COMPETITION)
        .order_by("created_at")
        .last()
    )
    if not competition or not competition.is_open:
        if obstacle := self_test.obstacle(
            settings.BOT_SETTINGS.private, settings.BOT_SETTINGS.packages
        ):
            return f"None, as uploads cannot run here. {obstacle}"
        game = next(iter(GAMES.values()))
        try:
            competition = create_competition(
                admin, name=COMPETITION, game=game.name, seats=game.seats[0]
            )
        except Refusal as refusal:
            return f"None. {refusal.detail}"
    return url + competition.join_path


def _names() -> dict[str, str]:
    playable = (game for game in GAMES.values() if len(_house_names(game)) >= game.seats[0])
    return {game.name: f"{game.title} demo" for game in playable}


def _house_names(game: AnyGame) -> list[str]:
    return [bot.name for bot in house_bots(game)]


def _first_start(url: str) -> None:
    password, first = secrets.token_urlsafe(12), next(iter(GAMES.values()))
    with transaction.atomic():
        key = create_account(ADMIN, password, admin=True)
        admin = key.stored.account
        for game, name in _names().items():
            tournament = organising.create_tournament(
                admin,
                name=name,
                game=game,
                format="round_robin",
                seats=GAMES[game].seats[0],
                rotations=ROTATIONS,
                rated=True,
                entrants=_house_names(GAMES[game]),
            )
            organising.start(admin, tournament.pk, timezone.now())
    match = json.dumps({"game": first.name, "players": _house_names(first)[:2]})
    headers = ["-H", f"Authorization: Bearer {key.secret}", "-H", "Content-Type: application/json"]
    curl = ["curl", "--noproxy", "*", f"{url}/api/v1/matches/", *headers, "-d", match]
    click.echo(
        f"Username     {ADMIN}\n"
        f"Password     {password}\n"
        f"Account key  {key.secret}\n"
        "The password and the key are shown only this once. Start a match with:\n\n"
        f"{shlex.join(curl)}\n"
    )
