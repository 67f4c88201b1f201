import re
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt

from games.bots.loading import parse_settings
from games.engine.errors import BadOptions
from games.engine.game import AnyGame
from games.engine.options import clean_options
from games.models import Match, Seek
from games.pages.forms import NewMatchForm, seatable_players
from games.pages.listing import page_of
from games.rules import GAMES
from games.services import challenges, leaderboards
from players.common.refusals import NotFound
from players.models import NAME_PATTERN, Account, Player
from players.pages.common import account_of
from players.services.ratings import ranked

MARKDOWN = MarkdownIt("js-default")
"""It has tables, and it escapes any HTML in the text."""


def rules(request: HttpRequest, game: str) -> HttpResponse:
    found = _game_or_404(game)
    templates = [f"games/rules/{found.name}.html", "games/rules.html"]
    text = mark_safe(MARKDOWN.render(found.rules_text))
    options = None
    with suppress(BadOptions):  # A match or a competition links here with its own options.
        given = parse_settings([f"{name}={value}" for name, value in request.GET.items()])
        options = clean_options(found.options, given)
    return render(request, templates, {"game": found, "text": text, "options": options})


def show_leaderboard(request: HttpRequest, game: str) -> HttpResponse:
    leaderboards.check_exists(game)
    context = {"game": leaderboards.heading(game), "page_obj": page_of(request, ranked(game))}
    return render(request, "games/leaderboard.html", context)


@login_required
def play(request: HttpRequest, game: str, again: UUID | None = None) -> HttpResponse:
    account, found = account_of(request), _game_or_404(game)
    earlier = again and get_object_or_404(Match.objects.with_players(), pk=again, game=game)
    against = request.GET.get("against", "")
    named = [against, *request.POST.dict().values(), *(earlier.player_names if earlier else ())]
    guests = _guests(account, named)
    form = NewMatchForm(
        found, account, seatable_players(account), request.POST or None, guests=guests
    )
    if earlier:
        form.start_from(earlier)
    elif against in form.bots:
        form.initial["seat_1"] = against
    if form.is_valid():
        with form.refusal_as_errors():
            started = form.start()
            return redirect("seek" if isinstance(started, Seek) else "match", started.pk)
    return render(request, "games/play.html", {"form": form})


def _guests(account: Account, texts: list[Any]) -> list[Player]:
    """Other people's players that accept challenges, among those that the texts name."""
    names = [text for text in texts if text and re.fullmatch(NAME_PATTERN, text)]
    return list(challenges.open_to_all().filter(name__in=names).exclude(owner=account))


def _game_or_404(name: str) -> AnyGame:
    if name not in GAMES:
        raise NotFound(f"The game {name} is not installed on this server.")
    return GAMES[name]
