from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from players.models import Account
from players.services.accounts import find_account
from players.services.limits import login_rates


class ThrottledBackend(ModelBackend):
    """Checks every password, from the API, a page or the dashboard, and limits the failures."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> Account | None:
        rates = login_rates(_target(username or ""), request.META["REMOTE_ADDR"] if request else "")
        for rate in rates:
            rate.spend()
        account = super().authenticate(request, username, password, **others)
        if account:
            for rate in rates:
                rate.refund()
        return account


def _target(username: str) -> str:
    """What failures are counted against: the name, together with its current password's hash.

    So a new password starts new counts, for every address and in every web process.
    """
    account = find_account(username)
    return f"{username} {account.password}" if account else username
