"""Admins' changes to other accounts. None of them returns a key or resets a password."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from players.common.refusals import Forbidden, NotFound
from players.models import Account, AccountAction, Role
from players.services.accounts import create_account


@transaction.atomic
def add_account(by: Account, username: str, password: str, role: Role) -> Account:
    """Create an account for somebody else. It has no key until its owner signs in and makes one."""
    _check_admin(by)
    key = create_account(
        username, password, organiser=role == Role.ORGANISER, admin=role == Role.ADMIN
    ).stored
    key.delete()
    key.account.log.update(actor=by)
    return key.account


def set_role(by: Account, account_id: int, role: Role) -> None:
    with _changing(by, account_id) as account:
        account.is_organiser = role != Role.MEMBER
        account.is_staff = account.is_superuser = role == Role.ADMIN
        account.log.create(actor=by, action=AccountAction.SET_ROLE, detail=role.label)


def set_active(by: Account, account_id: int, active: bool) -> None:
    """Activate or deactivate an account. An inactive one's sessions, password and keys all fail."""
    with _changing(by, account_id) as account:
        if account.is_erased:
            raise Forbidden("An erased account cannot be activated again.")
        account.is_active = active
        action = AccountAction.ACTIVATE if active else AccountAction.DEACTIVATE
        account.log.create(actor=by, action=action)


@contextmanager
def _changing(by: Account, account_id: int) -> Iterator[Account]:
    """Lock an account, and save it afterwards.

    The acting admin is locked too, so that two admins cannot demote each other and leave none.
    """
    if account_id == by.pk:
        raise Forbidden("You cannot change your own role or deactivate yourself.")
    with transaction.atomic():
        both = Account.objects.filter(pk__in=[by.pk, account_id]).order_by("pk")
        found = {account.pk: account for account in both.select_for_update(no_key=True)}
        _check_admin(found[by.pk])
        if account_id not in found:
            raise NotFound(f"There is no account with the id {account_id}.")
        yield found[account_id]
        found[account_id].save()


def _check_admin(account: Account) -> None:
    if not (account.is_superuser and account.is_active):
        raise Forbidden("Only an admin can manage accounts.")
