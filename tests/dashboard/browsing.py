"""Reading and using the dashboard's pages without a browser."""

import html
import re

from django.test import Client

from games.models import BotFault, Job, Match
from players.models import Account, AccountEvent, Key, Player
from tournaments.models import AuditEntry, Tournament

MODELS = (Tournament, Match, BotFault, AuditEntry, Account, AccountEvent, Player, Key, Job)
NEW_TOURNAMENT = "/admin/tournaments/tournament/add/"


def signed_in(username, **options):
    client = Client(**options)
    client.force_login(Account.objects.get(username=username))
    return client


def listing(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def at(row, view="change"):
    """The address of a model instance, or of a tournament as the API gives it."""
    if isinstance(row, dict):
        return f"{listing(Tournament)}{row['id']}/{view}/"
    return f"{listing(type(row))}{row.pk}/{view}/"


def every_page():
    """Each list, the page of its first row, and the forms."""
    rows = filter(None, (model.objects.order_by("pk").first() for model in MODELS))
    forms = [NEW_TOURNAMENT, f"{listing(Account)}add/"]
    return ["/admin/", *map(listing, MODELS), *map(at, rows), *forms]


def source(client, path, **query):
    response = client.get(path, query_params=query or None)
    assert response.status_code == 200, path
    return response.text


def read(client, path, **query):
    """The page's words, without its tags."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", source(client, path, **query))).split())


def press(client, path, **fields):
    """Post, and return the one message that the next page shows."""
    (message,) = client.post(path, fields, follow=True).context["messages"]
    return f"{message.level_tag}: {message}"


def add_fault(player, reason):
    match = Match.objects.seating(player).first()
    player = Player.objects.get(name=player)
    return BotFault.objects.create(match=match, player=player, seat=0, turn=0, reason=reason)


def park(error, target="1"):
    return Job.objects.create(
        task="games.play_hosted_seats",
        target=target,
        queue="live",
        due_at="2030-01-01T00:00Z",
        parked=True,
        attempts=5,
        error=error,
    )
