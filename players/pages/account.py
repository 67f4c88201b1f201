from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from players.models import Player
from players.pages.common import account_action, account_of, refusal_as_message
from players.pages.forms import NewPlayerForm, ProfileForm
from players.services import keys, players


def show_key(request: HttpRequest, secret: str, player: Player | None = None) -> HttpResponse:
    """Show a new key in the answer to its POST. For a redirect it would have to be stored."""
    response = render(request, "players/new_key.html", {"secret": secret, "player": player})
    response.shows_a_secret = True  # type: ignore[attr-defined]
    return response


@never_cache
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    form = NewPlayerForm(request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            player, secret = players.create_player(account, **form.cleaned_data)
            return show_key(request, secret, player) if secret else redirect("account")
    own = account.players.select_related("key").order_by("name")
    context = {
        "form": form,
        "takes_uploads": settings.UPLOADS,
        "players": [(player, _profile_form(player)) for player in own],
        "keys": account.keys.filter(player=None).order_by("-pk"),
    }
    return render(request, "players/account.html", context)


@account_action
def change_player(request: HttpRequest, name: str) -> HttpResponse:
    player, form = get_object_or_404(Player, name=name), ProfileForm(request.POST)
    if form.is_valid():
        with refusal_as_message(request):
            players.update_player(account_of(request), player, **form.cleaned_data)
            messages.success(request, f"Saved {player}.")
    else:
        messages.error(request, form.problems())
    return redirect("account")


@never_cache
@account_action
def replace_player_key(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(Player, name=name)
    with refusal_as_message(request):
        key = keys.replace_player_key(account_of(request), player)
        return show_key(request, key.secret, player)
    return redirect("account")


@never_cache
@account_action
def create_key(request: HttpRequest) -> HttpResponse:
    return show_key(request, keys.issue_key(account_of(request)).secret)


@account_action
def revoke_key(request: HttpRequest, id: int) -> HttpResponse:
    with refusal_as_message(request):
        keys.revoke_key(account_of(request), id)
        messages.success(request, "The key is revoked.")
    return redirect("account")


def _profile_form(player: Player) -> ProfileForm:
    saved = model_to_dict(player, list(ProfileForm.base_fields))
    return ProfileForm(initial=saved, auto_id=f"player-{player.pk}-%s")
