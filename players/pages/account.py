from collections.abc import Mapping

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from players.models import Key, Player
from players.pages.common import (
    account_action,
    account_of,
    ask_first,
    confirmed_action,
    is_confirmed,
    refusal_as_message,
    site_url,
)
from players.pages.forms import NewKeyForm, NewPlayerForm, ProfileForm
from players.services import keys, players


def show_key(request: HttpRequest, secret: str, player: Player | None = None) -> HttpResponse:
    """Show a new key in the answer to its POST. `shows_a_secret` lets a reload show it again."""
    response = render(
        request,
        "players/new_key.html",
        {"secret": secret, "player": player, "site": site_url(request)},
    )
    response.shows_a_secret = True  # type: ignore[attr-defined]
    return response


@never_cache
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    form = NewPlayerForm(request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            player, secret = players.create_player(account_of(request), **form.cleaned_data)
            return show_key(request, secret, player) if secret else redirect("account")
    return _page(request, form)


@never_cache
@account_action
def change_player(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(Player, name=name)
    form = ProfileForm(player, request.POST)
    if not form.is_valid():
        return _page(request, NewPlayerForm(), {player: form})
    with refusal_as_message(request):
        players.update_player(account_of(request), player, **form.changes())
        messages.success(request, f"Saved {player}.")
    return redirect("account")


@confirmed_action
def replace_player_key(request: HttpRequest, name: str) -> HttpResponse:
    """Replace a key. The confirmation names it, so a stale one cannot revoke a newer key."""
    player, account = get_object_or_404(Player, name=name), account_of(request)
    present = account.keys.filter(player=player).first()
    if present and not is_confirmed(request, consequence := _revocation_warning(present)):
        question = f"Replace the key of {player}?"
        return ask_first(request, question, consequence, "Replace", reverse("account"))
    if request.method == "POST":
        with refusal_as_message(request):
            return show_key(request, keys.replace_player_key(account, player).secret, player)
    return redirect("account")


@never_cache
@account_action
def create_key(request: HttpRequest) -> HttpResponse:
    if (form := NewKeyForm(request.POST)).is_valid():
        return show_key(request, keys.issue_key(account_of(request), **form.cleaned_data).secret)
    messages.error(request, form.problems())
    return redirect("account")


@confirmed_action
def revoke_key(request: HttpRequest, id: int) -> HttpResponse:
    with refusal_as_message(request):
        if request.method != "POST":
            key = keys.get_key(account_of(request), id)
            question = f"Revoke {keys.describe_key(key)}?"
            return ask_first(
                request, question, _revocation_warning(key), "Revoke", reverse("account")
            )
        description = keys.revoke_key(account_of(request), id)
        messages.success(request, f"You have revoked {description}.")
    return redirect("account")


def _page(
    request: HttpRequest, form: NewPlayerForm, sent: Mapping[Player, ProfileForm] | None = None
) -> HttpResponse:
    account = account_of(request)
    own = account.players.select_related("key").order_by("name")
    context = {
        "form": form,
        "key_form": NewKeyForm(),
        "takes_uploads": settings.UPLOADS,
        "players": [(player, (sent or {}).get(player) or ProfileForm(player)) for player in own],
        "keys": account.keys.filter(player=None).order_by("-pk"),
    }
    return render(request, "players/account.html", context)


def _revocation_warning(key: Key) -> str:
    return f"Whatever uses {key} is refused from then on. That cannot be undone."
