"""The page on which a person waits for an opponent."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.services import seeks
from players.pages.common import caller_of


@never_cache
@login_required
def show(request: HttpRequest, id: UUID) -> HttpResponse:
    """It reloads itself until the match has started. A POST stops the search."""
    seek = seeks.of(caller_of(request)).filter(pk=id, once=True).first()
    if match := seek and seek.matches.first():
        return redirect("match", match.pk)
    if seek and seek.at_once and request.method != "POST":
        return render(request, "games/seek.html", {"seek": seek})
    if seek:
        seeks.delete(caller_of(request), id)
    messages.info(request, "The search for an opponent has ended.")
    return redirect("home")
