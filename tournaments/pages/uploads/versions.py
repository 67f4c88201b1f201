"""A player's uploads, with their reports for its owner."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from games.pages.listing import page_of
from players.models import Player, PlayerKind, VersionStatus
from players.pages.common import account_action, account_of, caller_of, refusal_as_message
from players.services.players import update_player
from tournaments.services.competitions.placements import Placements


@never_cache
def show(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(Player, name=name.lower(), kind=PlayerKind.UPLOADED)
    checking = Q(status=VersionStatus.CHECKING) | Q(submissions__status=VersionStatus.CHECKING)
    is_checking = player.versions.filter(checking).exists()
    player.refresh_from_db(fields=["version"])  # A check may just have ended.
    page = page_of(request, player.versions.select_related("author").order_by("-number"))
    account, is_own = caller_of(request).account, caller_of(request).owns(player)
    placements = account and Placements(account, player)
    memberships = [m for m in placements.members if m.team.player == player] if placements else []
    placed = placements if is_own or memberships else None
    context = {
        "player": player,
        "page_obj": page,
        "readable": placements.readable if placements else (),
        "versions": [(version, placed.of(version) if placed else []) for version in page],
        "memberships": [member for member in memberships if member.team.is_open],
        "is_own": is_own,
        "is_checking": is_checking,
    }
    return render(request, "uploads/versions.html", context)


@account_action
def activate(request: HttpRequest, name: str, number: int) -> HttpResponse:
    player = get_object_or_404(Player, name=name, kind=PlayerKind.UPLOADED)
    with refusal_as_message(request):
        update_player(account_of(request), player, version=number)
        messages.success(request, f"{player} now plays version {number}.")
    return redirect("versions", name)
