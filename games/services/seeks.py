"""Creating and deleting seeks. `pairing` turns them into matches."""

from collections.abc import Mapping
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import RatedMeetings, Seek
from games.services import bots, challenges
from games.services.matches import pin_game
from players.common.refusals import Forbidden, Invalid, NotFound
from players.common.statements import lock_rows
from players.models import Account, Player, PlayerKind
from players.services.caller import Caller
from players.services.limits import check_room
from players.services.players import find_players

USUAL_MOVE_SECONDS = 30


def create(
    caller: Caller,
    *,
    game: str,
    seats: int,
    player: str | None = None,
    options: Mapping[str, object] | None = None,
    move_seconds: float = USUAL_MOVE_SECONDS,
    at_once: int = 1,
    ttl_seconds: float | None = None,
    once: bool = False,
) -> Seek:
    """Create the seek, or renew the player's seek for the same kind of match."""
    seek = Seek(
        player=_seeker(caller, player),
        game=game,
        seats=seats,
        options=options or {},
        move_seconds=move_seconds,
        at_once=at_once,
        once=once,
        expires_at=timezone.now() + timedelta(seconds=ttl_seconds) if ttl_seconds else None,
    )
    pin_game(seek, seats, seats_field="seats")
    bots.check_playable(seek.player)
    if seek.rules not in challenges.games_of(seek.player):
        raise Invalid({"player": [f"{seek.player} does not play {seek.rules.title}."]})
    account = caller.signed_in()
    with transaction.atomic():
        lock_rows(Player.objects.filter(pk=seek.player.pk))
        if same := _same_as(seek):
            same.at_once, same.expires_at = seek.at_once, seek.expires_at
            seek.player.seeks.filter(pk=same.pk).update(at_once=at_once, expires_at=same.expires_at)
            return same
        check_room(account, seeks=Seek.objects.unexpired().filter(player__owner=account))
        seek.save(force_insert=True)
    return seek


def of(caller: Caller) -> QuerySet[Seek]:
    """The caller's own seeks."""
    own = Seek.objects.unexpired().filter(player__owner=caller.signed_in())
    return (own.filter(player=caller.player) if caller.player else own).select_related("player")


@transaction.atomic
def delete(caller: Caller, seek_id: UUID) -> None:
    """Its running matches go on."""
    if not lock_rows(seek := Seek.objects.filter(pk=seek_id, pk__in=of(caller).values("pk"))):
        raise NotFound(f"You have no seek {seek_id}.")
    seek.delete()


@transaction.atomic
def forget_old() -> None:
    expired = Seek.objects.filter(expires_at__lt=timezone.now() - timedelta(minutes=1))
    Seek.objects.filter(pk__in=lock_rows(expired)).delete()
    RatedMeetings.objects.filter(day__lt=timezone.localdate()).delete()


def _seeker(caller: Caller, name: str | None) -> Player:
    if name is None:
        return caller.player or _only_remote_player(caller.signed_in())
    player = find_players([name], field="player")[name]
    if not (caller.plays_as(player) or caller.owns(player)):
        raise Forbidden(f"This key cannot seek for {player}.")
    return player


def _only_remote_player(account: Account) -> Player:
    if len(remote := account.players.filter(kind=PlayerKind.REMOTE)[:2]) != 1:
        raise Invalid({"player": ["Name the player, or use that player's own key."]})
    return remote[0]


def _same_as(new: Seek) -> Seek | None:
    """A person's seek that already has its match is never renewed."""
    kind = ("game", "game_version", "seats", "move_seconds", "once")
    alike = new.player.seeks.unexpired().filter(**{name: getattr(new, name) for name in kind})
    return next((s for s in alike if s.at_once and s.complete_options == new.options), None)
