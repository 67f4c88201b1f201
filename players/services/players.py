from collections.abc import Iterable, Mapping
from itertools import chain, count
from typing import Any, NamedTuple

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.module_loading import import_string
from django.utils.text import slugify

from players.common.refusals import Forbidden, Invalid, NotFound
from players.models import Account, AccountAction, Player, PlayerKind
from players.models.player import CAN_PLAY
from players.refusals import NameTaken, NoConsent
from players.services.keys import issue_key
from players.services.limits import room_for_one_more
from players.services.versions import activate

CONSENTS = {"invitable": "make it invitable", "accepts_challenges": "let anyone play it"}
"""The settings that only a player's owner can turn on."""


class PinnedBot(NamedTuple):
    """Exactly what a hosted player runs. The `BOT_RESOLVER` setting names its maker."""

    kind: PlayerKind
    bot: str
    params: dict[str, Any]
    bot_digest: str = ""


def create_player(
    owner: Account,
    name: str,
    bot: str | None = None,
    params: Mapping[str, object] | None = None,
    uploads: bool = False,
    **profile: Any,
) -> tuple[Player, str | None]:
    """The new player, and its key if it is a remote one."""
    player = Player(owner=owner, name=name, **profile)
    if uploads and bot:
        raise Invalid({"bot": ["A player that takes uploads has no other bot."]})
    if bot or uploads:
        pinned: PinnedBot = import_string(settings.BOT_RESOLVER)(owner, bot or None, params or {})
        player.kind, player.bot, player.params, player.bot_digest = pinned
    elif params:
        raise Invalid({"params": ["Only a hosted player has parameters. Name its `bot`."]})
    try:
        with room_for_one_more(owner, players=owner.players.all()):
            player.save()
            return player, None if player.is_hosted else issue_key(owner, player).secret
    except IntegrityError:
        raise NameTaken(f"There is already a player named {name!r}.") from None


def free_name(account: Account) -> str:
    """A name for a new player: the username or, if that is taken, the username with a number."""
    stem = slugify(account.username)[:36]
    taken = set(Player.objects.filter(name__startswith=stem).values_list("name", flat=True))
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if name not in taken)


def update_player(by: Account, player: Player, **profile: Any) -> None:
    if not by.manages(player.owner_id):
        raise Forbidden(f"{player} is not your player.")
    for consent, words in CONSENTS.items():
        if profile.get(consent) and not getattr(player, consent) and player.owner_id != by.pk:
            raise NoConsent(f"Only the owner of {player} can {words}.")
    if "version" in profile:
        check_owner(by, player)
        activate(player, profile.pop("version"))
    for field, value in profile.items():
        setattr(player, field, value)
    with transaction.atomic():
        player.save(update_fields=list(profile))
        if player.owner and player.owner != by:
            player.owner.log.create(actor=by, action=AccountAction.EDIT_PLAYER, detail=player.name)


def check_owner(by: Account, player: Player) -> None:
    """Refuse anybody else, an admin too."""
    if player.owner_id != by.pk:
        raise Forbidden(f"Only the owner of {player} can do this.")


def get_player(name: str) -> Player:
    try:
        return Player.objects.select_related("owner").get(name=name.lower())
    except Player.DoesNotExist:
        raise NotFound(f"There is no player named {name!r}.") from None


def find_players(names: Iterable[str], *, field: str) -> dict[str, Player]:
    """The players by name. An unknown name is a fault of the input's `field`."""
    wanted = list(dict.fromkeys(names))
    found = Player.objects.in_bulk(wanted, field_name="name")
    if unknown := [name for name in wanted if name not in found]:
        raise Invalid({field: [f"There is no player named {name!r}." for name in unknown]})
    return found


def check_consent(by: Account, player: Player, *, inviting: bool = False) -> None:
    """Refuse unless the player is the account's own, a house bot, or invited and invitable."""
    if player.is_house_bot or player.owner_id == by.pk:
        return
    if inviting and player.invitable:
        if player.owner and not player.owner.is_active:
            raise NoConsent(f"The account that owns {player} is deactivated.")
        return
    remedy = "Its owner can make it invitable." if inviting else "Its owner can take an open seat."
    raise NoConsent(f"{player} is somebody else's player. {remedy}")


def enterable_by(account: Account, *, inviting: bool) -> list[str]:
    """The names to offer: its own players and, when inviting, the others that can play."""
    others = Q(owner=None) | Q(invitable=True, owner__is_active=True)
    players = Player.objects.filter(Q(owner=account) | others if inviting else Q(owner=account))
    return list(players.filter(CAN_PLAY).order_by("name").values_list("name", flat=True))
