from functools import cached_property
from typing import ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class Role(models.TextChoices):
    MEMBER = "member"
    ORGANISER = "organiser"
    ADMIN = "admin"


class AccountManager(UserManager["Account"]):
    use_in_migrations = False

    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(username__iexact=username)


class Account(AbstractUser):
    """A person. An admin is a superuser."""

    is_organiser = models.BooleanField(default=False, help_text="May create tournaments.")
    is_erased = models.BooleanField(default=False, help_text="Only a placeholder is left of it.")
    invited_by = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The organiser through whose link it was created.",
    )

    objects: ClassVar[AccountManager] = AccountManager()

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_any_case")]

    @property
    def role(self) -> Role:
        if self.is_superuser:
            return Role.ADMIN
        return Role.ORGANISER if self.is_organiser else Role.MEMBER

    @property
    def may_organise(self) -> bool:
        return self.is_organiser or self.is_superuser

    @cached_property
    def may_use_dashboard(self) -> bool:
        """Whether it may organise, or is on some competition's staff."""
        return self.may_organise or self.assisting.exists()

    def manages(self, owner_id: int | None) -> bool:
        return self.is_superuser or self.pk == owner_id


class AccountAction(models.TextChoices):
    CREATE = "create"
    SET_ROLE = "set_role", "Change the role"
    ACTIVATE = "activate"
    DEACTIVATE = "deactivate"
    REVOKE_KEY = "revoke_key", "Revoke a key"
    EDIT_PLAYER = "edit_player", "Edit a player"
    RESET_LINK = "reset_link", "Make a reset link"
    SET_PASSWORD = "set_password", "Set the password"
    ERASE = "erase"
    DELETE = "delete", "Delete a competition"


class AccountEvent(models.Model):
    """Who did what to an account, written in the transaction that did it."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="log")
    actor = models.ForeignKey(
        Account, models.PROTECT, null=True, related_name="+", help_text="Empty for a command."
    )
    action = models.CharField(max_length=12, choices=AccountAction)
    detail = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.account}"
