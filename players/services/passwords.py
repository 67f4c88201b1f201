"""Changing and resetting passwords.

A reset link comes only from the server's command line, so that no admin can take over an account.
"""

from django.contrib.auth import authenticate, password_validation
from django.contrib.auth.tokens import default_token_generator as tokens
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from players.common.refusals import Forbidden, Invalid, NotFound
from players.models import Account, AccountAction


def check_strength(password: str) -> None:
    try:
        password_validation.validate_password(password)
    except ValidationError as error:
        raise Invalid({"password": error.messages}) from None


def change(request: HttpRequest, account: Account, old: str, password: str) -> None:
    """Change the password. A wrong `old` counts as a failed sign-in."""
    if authenticate(request, username=account.username, password=old) != account:
        raise Invalid({"old": ["That is not your password."]})
    set_password(account, password)


def set_password(account: Account, password: str) -> None:
    """Set the password, which ends the account's sessions and reset links but not its keys."""
    check_strength(password)
    unchanged = Account.objects.filter(pk=account.pk, password=account.password)
    account.set_password(password)
    with transaction.atomic():
        if not unchanged.update(password=account.password):
            raise Forbidden("The password has just been changed by somebody else.")
        account.log.create(actor=account, action=AccountAction.SET_PASSWORD)


def reset_path(username: str) -> str:
    account = Account.objects.filter(username__iexact=username).first()
    if account is None:
        raise NotFound(f"There is no account named {username!r}.")
    if not account.is_active:
        raise Forbidden(f"{account} is deactivated. An admin can activate it in the dashboard.")
    account.log.create(action=AccountAction.RESET_LINK)
    return reverse("reset-password", args=[account.pk, tokens.make_token(account)])


def account_to_reset(account_id: int, token: str) -> Account | None:
    """The link's account. None if the link has expired, or after a sign-in or password change."""
    account = Account.objects.filter(pk=account_id, is_active=True).first()
    return account if tokens.check_token(account, token) else None
