"""Rate limits and quotas for one caller. The values are in the `LIMITS` setting."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from players.common.rates import Rate
from players.common.refusals import LimitReached
from players.models import Account

LOGIN_WINDOW_SECONDS = 15 * 60


def request_rate(account: Account | None, address: str) -> Rate:
    if account:
        return account_rate(account)
    return Rate("requests without a key", address, settings.LIMITS["ANONYMOUS_REQUESTS"], 60)


def account_rate(account: Account) -> Rate:
    return Rate("requests for an account", str(account.pk), settings.LIMITS["REQUESTS"], 60)


def login_rates(username: str, address: str) -> list[Rate]:
    """The limits on failed sign-ins.

    The tightest is for one name from one address, so a stranger cannot easily lock anyone out.
    """
    name, most = username.lower(), settings.LIMITS["FAILED_LOGINS"]
    return [
        Rate("failed sign-ins", f"{address} {name}", most, LOGIN_WINDOW_SECONDS),
        Rate("failed sign-ins from an address", address, 10 * most, LOGIN_WINDOW_SECONDS),
        Rate("failed sign-ins to an account", name, 10 * most, LOGIN_WINDOW_SECONDS),
    ]


def signup_rate(address: str) -> Rate:
    return Rate("sign-ups from an address", address, settings.LIMITS["SIGNUPS"], 3600)


def joining_rate(address: str) -> Rate:
    """The limit for sign-ups with a valid join code. A whole class may share one address."""
    return Rate("sign-ups with a join code", address, 10 * settings.LIMITS["SIGNUPS"], 3600)


def upload_rate(account: Account) -> Rate:
    return Rate("uploads for an account", str(account.pk), settings.LIMITS["UPLOADS"], 3600)


@contextmanager
def room_for_one_more(account: Account, **held: QuerySet[Any]) -> Iterator[None]:
    """Check the account's quotas in a new transaction. Each keyword names a limit in `LIMITS`."""
    with transaction.atomic():
        check_room(account, **held)
        yield


def check_room(account: Account, **held: QuerySet[Any]) -> None:
    """As `room_for_one_more`, within a transaction that has already begun."""
    Account.objects.select_for_update(no_key=True).only("pk").get(pk=account.pk)
    for name, rows in held.items():
        if rows.count() >= (most := settings.LIMITS[name.upper()]):
            raise LimitReached(f"An account may have {most:,} {name.replace('_', ' ')}.")
