"""Challenges: unrated matches in which one account seats another account's player."""

from collections import Counter

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from games.engine.game import AnyGame
from games.models import Match, Seat
from games.rules import GAMES
from games.services import bots
from players.common.refusals import Invalid, LimitReached
from players.common.statements import lock_rows
from players.models import Account, Player, Version
from players.models.player import CAN_PLAY, online_now
from players.services.players import check_consent

MOST_AT_ONCE, MOST_FROM_AN_ACCOUNT = 4, 2
"""The challenges that a remote player has at once. Each takes time from its other matches."""
LEAST_SECONDS, MOST_SECONDS = 10, 300
"""For a move. With less, a challenge would go before the player's other turns. With more, a
challenger who has left would keep one of those places for too long."""


def open_to_all() -> QuerySet[Player]:
    """The players that anyone can play now, with the house bots last."""
    willing = Q(owner=None) | Q(accepts_challenges=True, owner__is_active=True)
    active = Version.objects.filter(player=OuterRef("pk"), number=OuterRef("version"))
    players = Player.objects.filter(willing, CAN_PLAY, online_now()).select_related("owner")
    players = players.annotate(games_played=Subquery(active.values("games_played")))
    return players.order_by(F("owner__username").asc(nulls_last=True), "pk")


def is_open_to_all(player: Player) -> bool:
    return open_to_all().filter(pk=player.pk).exists()


def games_of(player: Player) -> list[AnyGame]:
    """The games that the player is known to play. A remote player may play any."""
    if not player.takes_uploads:
        return [game for game in GAMES.values() if bots.plays(player, game)]
    if (names := getattr(player, "games_played", None)) is None:
        names = player.games_of_active_version()
    return [game for game in GAMES.values() if game.name in names]


def check_may_seat(by: Account, player: Player, game: AnyGame) -> None:
    """It may read a whole folder, so call it before taking a lock."""
    is_challenged = _is_anothers(by, player)
    if not (player.accepts_challenges and player.owner and player.owner.is_active):
        check_consent(by, player)
    bots.check_playable(player)
    if is_challenged and player.takes_uploads and game not in games_of(player):
        raise Invalid({"players": [f"{player} has no version that plays {game.title}."]})


def admit(by: Account, match: Match) -> None:
    """Mark a new match if it is a challenge, and apply the limits that protect a remote player."""
    challenged = {player for player in match.players if player and _is_anothers(by, player)}
    match.is_challenge = bool(challenged)
    if not (remote := [player for player in challenged if not player.is_hosted]):
        return
    match.move_seconds = match.move_seconds or MOST_SECONDS
    if not LEAST_SECONDS <= match.move_seconds <= MOST_SECONDS:
        fault = f"Against a remote bot, a move has {LEAST_SECONDS} to {MOST_SECONDS} seconds."
        raise Invalid({"move_seconds": [fault]})
    if None in match.players or any(match.players.count(player) > 1 for player in remote):
        fault = "A challenge gives a remote player one seat, and has no open seat."
        raise Invalid({"players": [fault]})
    lock_rows(Player.objects.filter(pk__in=[player.pk for player in remote]))
    for player in remote:
        if room_for(by.pk, player.pk) < 1:
            raise LimitReached(
                f"{player} is busy. It plays {MOST_AT_ONCE} challenges at once, and "
                f"{MOST_FROM_AN_ACCOUNT} from one account. Try again when one has ended."
            )


def room_for(challenger_id: int, player_id: int) -> int:
    """How many more challenges a remote player takes from this account."""
    running = Match.objects.unfinished().filter(is_challenge=True)
    seated = Seat.objects.filter(match=OuterRef("pk")).alias(holder=F("player") + 0)
    own = running.filter(Exists(seated.filter(holder=player_id)))
    creators = Counter(own.values_list("creator", flat=True))
    return min(MOST_AT_ONCE - creators.total(), MOST_FROM_AN_ACCOUNT - creators[challenger_id])


def _is_anothers(by: Account, player: Player) -> bool:
    return player.owner_id not in (None, by.pk)
