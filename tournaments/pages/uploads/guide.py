"""How to bring a bot to this server."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from games.engine.game import AnyGame
from games.engine.referee import Referee
from games.rules import GAMES
from players.pages.common import caller_of, site_url
from tournaments.pages.uploads.hand_in import FIRST_BOT
from tournaments.services.competitions.placements import open_memberships

SHOWN_AFTER = 5


def guide(request: HttpRequest) -> HttpResponse:
    context = {
        "site": site_url(request),
        "name": slugify(request.user.get_username())[:30] or "my",  # as names are shared by all
        "memberships": open_memberships(caller_of(request).account),
        "first_bot": FIRST_BOT,
        "takes_uploads": settings.UPLOADS,
        "seconds": settings.BOT_SETTINGS.seconds,
        "contact": settings.CONTACT,
        "turns": [(game, *_a_turn_of(game)) for game in GAMES.values()],
    }
    return render(request, "uploads/guide.html", context)


def _a_turn_of(game: AnyGame) -> tuple[str, str]:
    """A real view and its legal moves, as a bot is given them."""
    referee = Referee.start(game, game.seats[0], {}, "guide")
    for _ in range(SHOWN_AFTER):
        ahead = referee.copy()
        ahead.play(ahead.legal_moves()[0])
        referee = referee if ahead.to_move is None else ahead
    fields = referee.view(referee.to_move).items()
    view = "".join(f"    {name!r}: {value!r},\n" for name, value in fields)
    return f"{{\n{view}}}", repr(referee.legal_moves())
