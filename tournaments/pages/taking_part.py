"""Entering one's own player in a tournament, and withdrawing it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone

from games.pages.listing import newest_matches
from players.models import Account, PlayerKind
from players.pages.common import (
    Form,
    PlayerNameField,
    account_action,
    account_of,
    ask_first,
    confirmed_action,
    is_confirmed,
    refusal_as_message,
)
from players.services.players import enterable_by
from tournaments.models import EntryStatus, Tournament, TournamentStatus
from tournaments.services import entries


class EntrantForm(Form):
    player = PlayerNameField()


def context_of(tournament: Tournament, account: Account) -> dict[str, Any]:
    own = tournament.entries.filter(player__owner=account, status=EntryStatus.ACTIVE)
    entered = [entry.player for entry in own.select_related("player").order_by("pk")]
    may_enter = tournament.status == TournamentStatus.OPEN and tournament.open_entry
    offered = enterable_by(account, inviting=False) if may_enter else []
    candidates = sorted(set(offered) - {player.name for player in entered})
    names = [*candidates, *(player.name for player in entered)]
    remote = account.players.filter(kind=PlayerKind.REMOTE, name__in=names).order_by("name")
    turns = newest_matches().filter(tournament_id=tournament.pk, mover__in=remote)
    return {
        "own_entrants": entered,
        "may_enter": may_enter,
        "candidates": candidates,
        "remote_players": remote,
        "own_turns": turns.order_by("deadline", "pk"),
    }


@account_action
def enter(request: HttpRequest, id: UUID) -> HttpResponse:
    with refusal_as_message(request):
        player = EntrantForm(request.POST).data_or_refusal()["player"]
        entries.enter(account_of(request), id, player)
        messages.success(request, f"{player} is entered.")
    return redirect("tournament", id)


@confirmed_action
def withdraw(request: HttpRequest, id: UUID, name: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament.objects, pk=id)
    if not is_confirmed(request, consequence := _consequence(tournament, name)):
        question, back = f"Withdraw {name} from {tournament}?", reverse("tournament", args=[id])
        return ask_first(request, question, consequence, "Withdraw", back)
    with refusal_as_message(request):
        entries.withdraw(account_of(request), id, name, timezone.now())
        messages.success(request, f"{name} is withdrawn.")
    return redirect("tournament", id)


def _consequence(tournament: Tournament, name: str) -> str:
    if tournament.started_at:
        return "Its results stand, it forfeits the matches that it has left, and it cannot return."
    if successor := entries.next_challenger(tournament, name):
        return f"It is the challenger, so {successor} takes its place."
    return "The tournament has not started, so only the entry goes."
