from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from players.admin.base import Button, ServiceAdmin
from players.admin.display import admin_url, badge
from players.models import Account, Role
from players.pages.common import Form, account_of
from players.pages.forms import PasswordForm
from players.services import administration


class RoleForm(Form):
    role = forms.TypedChoiceField(
        choices=Role.choices,
        coerce=Role,
        help_text="A member plays, an organiser also runs tournaments, an admin manages it all.",
    )


class NewAccountForm(RoleForm, PasswordForm):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"autocomplete": "off"}))
    field_order = ("username", "password", "role")


class AccountAdmin(ServiceAdmin):
    list_display = ("username", "role", "status", "date_joined", "last_login")
    list_filter = ("is_organiser", "is_superuser", "is_active")
    search_fields = ("username",)
    search_help_text = "Username"
    ordering = ("username",)
    detail_template = "admin/dashboard/account.html"
    buttons = (
        Button("set_role"),
        Button("activate"),
        Button(
            "deactivate",
            question="Deactivate {0}?",
            consequence="Its password and keys stop working, and so do its players' keys. "
            "Its results stay, and you can activate it again.",
            confirm="Deactivate",
        ),
    )

    @admin.display
    def role(self, account: Account) -> str:
        return str(account.role.label)

    @admin.display(ordering="is_active")
    def status(self, account: Account) -> str:
        return badge(
            "erased" if account.is_erased else "active" if account.is_active else "inactive"
        )

    def facts(self, row: Account) -> dict[str, object]:
        return {
            "Role": self.role(row),
            "Status": self.status(row),
            "Joined": row.date_joined,
            "Last signed in": row.last_login or "Never",
        }

    def detail_context(self, request: HttpRequest, row: Account) -> dict[str, Any]:
        return {
            "form": RoleForm(initial={"role": row.role}),
            "log": row.log.select_related("actor").order_by("-pk")[:8],
            "players": row.players.order_by("name"),
            "keys": row.keys.select_related("player").order_by("-pk"),
        }

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def add_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = NewAccountForm(request.POST or None)
        if form.is_valid():
            with form.refusal_as_errors():
                account = administration.add_account(account_of(request), **form.cleaned_data)
                messages.success(request, f"Created the account {account}.")
                return redirect(admin_url(account))
        return self.page(
            request, "admin/dashboard/new_account.html", title="New account", form=form
        )

    def set_role(self, request: HttpRequest, account: Account) -> str:
        role = RoleForm(request.POST).data_or_refusal()["role"]
        administration.set_role(account_of(request), account.pk, role)
        return f"{account} now has the role {role}."

    def activate(self, request: HttpRequest, account: Account) -> str:
        administration.set_active(account_of(request), account.pk, True)
        return f"Activated {account}."

    def deactivate(self, request: HttpRequest, account: Account) -> str:
        administration.set_active(account_of(request), account.pk, False)
        return f"Deactivated {account}."
