"""Changing and resetting passwords.

A reset link comes from the server's command line, or from the organiser whose link created the
account. So no admin can take over an account.
"""

from django.contrib.auth import authenticate, password_validation
from django.contrib.auth.tokens import default_token_generator as tokens
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from players.common.refusals import Forbidden, Invalid
from players.models import Account, AccountAction


def check_length(password: str) -> None:
    """All that the API asks of a password, as programs depend on that. Forms ask for more."""
    try:
        password_validation.MinimumLengthValidator().validate(password)
    except ValidationError as error:
        raise Invalid({"password": error.messages}) from None


def confirm(request: HttpRequest, account: Account, old: str) -> None:
    """Refuse unless `old` is the password. A wrong one counts as a failed sign-in."""
    if authenticate(request, username=account.username, password=old) != account:
        raise Invalid({"old": ["That is not your password."]})


def change(request: HttpRequest, account: Account, old: str, password: str) -> None:
    confirm(request, account, old)
    set_password(account, password)


def set_password(account: Account, password: str) -> None:
    """Set the password, which ends the account's sessions and reset links but not its keys."""
    check_length(password)
    unchanged = Account.objects.filter(pk=account.pk, password=account.password)
    account.set_password(password)
    with transaction.atomic():
        if not unchanged.update(password=account.password):
            raise Forbidden("The password has just been changed by somebody else.")
        account.log.create(actor=account, action=AccountAction.SET_PASSWORD)


def reset_path(account: Account, by: Account | None = None) -> str:
    if not account.is_active:
        raise Forbidden(f"{account} is deactivated. An admin can activate it in the dashboard.")
    account.log.create(actor=by, action=AccountAction.RESET_LINK)
    return reverse("reset-password", args=[account.pk, tokens.make_token(account)])


def account_to_reset(account_id: int, token: str) -> Account | None:
    """The link's account. None if the link has expired, or after a sign-in or password change."""
    account = Account.objects.filter(pk=account_id, is_active=True).first()
    return account if tokens.check_token(account, token) else None
