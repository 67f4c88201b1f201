from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.forms import AuthenticationForm
from unfold.sites import UnfoldAdminSite

from players.models import Account
from players.pages.forms import SignInForm


class OrganiserSignInForm(AuthenticationForm):  # type: ignore[misc]
    error_messages = SignInForm.error_messages

    def confirm_login_allowed(self, user: Account) -> None:
        if not user.may_use_dashboard:
            raise ValidationError("The dashboard is for organisers, their staff and admins.")


class Dashboard(UnfoldAdminSite):  # type: ignore[misc]
    """The admin site, for organisers, their staff and admins. `is_staff` plays no part."""

    index_title = "Dashboard"
    index_template = "admin/dashboard/overview.html"
    login_template = "admin/dashboard/login.html"
    login_form = OrganiserSignInForm

    def has_permission(self, request: HttpRequest) -> bool:
        account = request.user
        return isinstance(account, Account) and account.is_active and account.may_use_dashboard

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {**super().each_context(request), "contact": settings.CONTACT}

    def password_change(self, request: HttpRequest) -> HttpResponse:
        return redirect("change-password")
