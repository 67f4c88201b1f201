import re

from django.conf import settings
from django.contrib.auth import authenticate
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from players.common.refusals import Invalid
from players.models import Account, AccountAction
from players.refusals import BadCredentials, NameTaken, SignupClosed
from players.services.keys import IssuedKey, issue_key
from players.services.limits import signup_rate
from players.services.passwords import check_length

USERNAME_PATTERN = "[A-Za-z0-9][A-Za-z0-9@.+_-]{0,149}"
USERNAME_RULE = (
    "Use up to 150 letters A-Z or a-z, digits and @.+_-, starting with a letter or a digit. "
    "Letters such as å and é are not allowed."
)


def create_account(
    username: str, password: str | None = None, *, organiser: bool = False, admin: bool = False
) -> IssuedKey:
    """Create an account and return its first key. With no password, it can use only keys."""
    account = _unsaved(username, password)
    account.is_organiser = organiser or admin
    account.is_staff = account.is_superuser = admin
    with transaction.atomic():
        key = store_account(account)
        account.log.create(action=AccountAction.CREATE, detail=account.role.label)
    return key


def sign_up(username: str, password: str, address: str) -> IssuedKey:
    if not settings.OPEN_SIGNUP:
        raise SignupClosed
    signup_rate(address).spend()
    return store_account(applicant(username, password))


def applicant(username: str, password: str) -> Account:
    """Build an unsaved account for a sign-up. Hashing is slow, so call it with no lock held."""
    check_length(password)
    return _unsaved(username, password)


def store_account(account: Account) -> IssuedKey:
    try:
        with transaction.atomic():
            account.save()
            return issue_key(account)
    except IntegrityError:
        raise NameTaken(f"There is already an account named {account.username!r}.") from None


def sign_in(request: HttpRequest, username: str, password: str, label: str = "") -> IssuedKey:
    account = authenticate(request, username=username, password=password)
    if not isinstance(account, Account):
        raise BadCredentials
    return issue_key(account, label=label)


def find_account(username: str) -> Account | None:
    named = Account.objects.filter(username__iexact=username)
    return named.first() if username.isprintable() else None


def _unsaved(username: str, password: str | None) -> Account:
    if not re.fullmatch(USERNAME_PATTERN, username):
        raise Invalid({"username": [USERNAME_RULE]})
    account = Account(username=username)
    account.set_password(password or None)
    return account
