"""How to bring a bot to this server."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from games.bots.process.sandbox.python_packages import offered_packages
from games.rules import GAMES
from games.services.kits import example_turn
from players.pages.common import caller_of, site_url
from tournaments.pages.uploads.hand_in import FIRST_BOT
from tournaments.services.competitions.placements import open_memberships


def guide(request: HttpRequest) -> HttpResponse:
    context = {
        "site": site_url(request),
        "name": slugify(request.user.get_username())[:30] or "my",  # as names are shared by all
        "memberships": open_memberships(caller_of(request).account),
        "first_bot": FIRST_BOT,
        "takes_uploads": settings.UPLOADS,
        "seconds": settings.BOT_SETTINGS.seconds,
        "packages": offered_packages(settings.BOT_SETTINGS.packages),
        "contact": settings.CONTACT,
        "turns": [(game, *example_turn(game, game.seats[0], {})) for game in GAMES.values()],
    }
    return render(request, "uploads/guide.html", context)
