import hashlib
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from players.common.locks import LockIsTaken, transaction_with_lock_timeout
from players.common.refusals import BadKey, Forbidden, NotFound
from players.common.statements import Slot, compiled_once
from players.models import Account, AccountAction, Key, Player
from players.refusals import HostedPlayer

USE_NOTED_EVERY = timedelta(minutes=1)
MOST_PARAMETERS = 900
"""In one query. SQLite 3.31 takes 999."""


class IssuedKey(NamedTuple):
    stored: Key
    secret: str
    """The key itself. It is stored nowhere, so this is the only chance to show it."""


def issue_key(account: Account, player: Player | None = None, label: str = "") -> IssuedKey:
    secret = f"kb_{secrets.token_urlsafe(32)}"
    stored = Key.objects.create(
        account=account, player=player, digest=_digest(secret), prefix=secret[:9], label=label
    )
    return IssuedKey(stored, secret)


def find_key(secret: str) -> Key:
    if key := find_keys([secret]).get(secret):
        return key
    raise BadKey


def find_keys(given: Iterable[str]) -> dict[str, Key]:
    """The working keys among these secrets, in one query."""
    by_digest = {_digest(secret): secret for secret in given}
    found = {by_digest[key.digest]: key for key in _working_keys(*by_digest)}
    for key in found.values():
        _note_use(key)
    return found


def working_ids(key_ids: Sequence[int]) -> set[int]:
    """Those of these keys that still work."""
    working = Key.objects.filter(account__is_active=True).values_list("pk", flat=True)
    chunks = (key_ids[n : n + MOST_PARAMETERS] for n in range(0, len(key_ids), MOST_PARAMETERS))
    return {pk for chunk in chunks for pk in working.filter(pk__in=chunk)}


@transaction.atomic
def replace_player_key(by: Account, player: Player) -> IssuedKey:
    if player.owner_id != by.pk:
        raise Forbidden(f"Only the owner of {player} can get its key.")
    if player.is_hosted:
        raise HostedPlayer
    Player.objects.select_for_update(no_key=True).get(pk=player.pk)
    Key.objects.filter(player=player).delete()
    return issue_key(by, player)


def get_key(by: Account, key_id: int) -> Key:
    key = Key.objects.filter(pk=key_id).first()
    if key is None or not by.manages(key.account_id):
        raise NotFound(f"You have no key with the id {key_id}.")
    return key


@transaction.atomic
def revoke_key(by: Account, key_id: int) -> str:
    """Revoke the key, and return its description."""
    key = get_key(by, key_id)
    key.account.log.create(actor=by, action=AccountAction.REVOKE_KEY, detail=str(key))
    key.delete()
    return describe_key(key)


def describe_key(key: Key) -> str:
    """The words for a key in a sentence: its player's name, or else its label or its start."""
    return f"the key of {key.player}" if key.player else f"the account key {key.label or key}"


def _note_use(key: Key) -> None:
    """Update `last_used_at`, at most once a minute. It never fails or waits for a row lock."""
    now = timezone.now()
    if key.last_used_at is None or abs(now - key.last_used_at) > USE_NOTED_EVERY:
        with suppress(OperationalError, LockIsTaken), transaction_with_lock_timeout():
            Key.objects.filter(pk=key.pk).update(last_used_at=now)


@compiled_once
def _working_keys(*digests: Slot) -> QuerySet[Key]:
    keys = Key.objects.select_related("account", "player")
    return keys.filter(digest__in=digests, account__is_active=True)


def _digest(secret: str) -> str:
    # A plain hash is enough: a key is 256 random bits, so a slow one would add only latency.
    return hashlib.sha256(secret.encode()).hexdigest()
