"""The match page. Its HTML holds no secrets: its script fetches views or replay frames."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.engine.shuffle import seed_hash
from games.models import Match, MatchStatus
from games.pages.drawings import drawing_of
from games.pages.forms import JoinForm, seatable_players
from games.pages.replay import FRAMES_PER_CHUNK, can_replay
from games.services import matches, moves, reviews
from players.pages.common import account_action, account_of, caller_of, refusal_as_message


@never_cache
def show(request: HttpRequest, id: UUID) -> HttpResponse:
    match, caller = get_object_or_404(Match.objects.with_players(), pk=id), caller_of(request)
    seats = moves.seats_of(caller, match)
    context: dict[str, object] = {
        "match": match,
        "drawing": match.has_rules and drawing_of(match.rules),
        "replay": can_replay(match),
        "has_review": reviews.has_review(match),
        "own_seats": [
            seat for seat, each in enumerate(match.players) if each and caller.owns(each)
        ],
        "chunk_length": FRAMES_PER_CHUNK,
        "seed_hash": seed_hash(match.seed),
        "seated": bool(seats),
        "has_forfeited": any(forfeit["seat"] in seats for forfeit in match.forfeits),
    }
    if caller.account and match.status == MatchStatus.WAITING:
        context["join_form"] = JoinForm(caller.account, seatable_players(caller.account))
    if caller.account and not (match.is_over or match.tournament_id):
        context["may_cancel"] = caller.account.manages(match.creator_id)
    return render(request, "games/match.html", context)


@account_action
def join(request: HttpRequest, id: UUID) -> HttpResponse:
    account = account_of(request)
    form = JoinForm(account, seatable_players(account), request.POST)
    if form.is_valid():
        with form.refusal_as_errors():
            form.join(id)
    if form.errors:
        messages.error(request, form.problems())
    return redirect("match", id)


@account_action
def resign(request: HttpRequest, id: UUID) -> HttpResponse:
    with refusal_as_message(request):
        moves.resign(caller_of(request), id, None)
    return redirect(reverse("match", args=[id], query={"move": "last"}))


@account_action
def leave(request: HttpRequest, id: UUID) -> HttpResponse:
    with refusal_as_message(request):
        matches.leave(caller_of(request), id)
        messages.success(request, "You have left the match.")
    return redirect("match", id)


@account_action
def cancel(request: HttpRequest, id: UUID) -> HttpResponse:
    with refusal_as_message(request):
        matches.cancel(account_of(request), id)
    return redirect("match", id)
