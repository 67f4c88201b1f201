from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from players.pages.common import account_of, error_page, start_session
from players.pages.forms import ChangePasswordForm, NewPasswordForm
from players.services import passwords

DONE = "Your new password is set, and other browsers are signed out. Your keys still work."


@never_cache
@sensitive_post_parameters()
@login_required
def change(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    form = ChangePasswordForm(request.POST or None, account=account)
    if form.is_valid():
        with form.refusal_as_errors():
            passwords.change(request, account, **form.cleaned_data)
            update_session_auth_hash(request, account)
            messages.success(request, DONE)
            return redirect("account")
    return render(request, "players/password.html", {"form": form, "account": account})


@never_cache
@sensitive_post_parameters()
def reset(request: HttpRequest, id: int, token: str) -> HttpResponse:
    if not (account := passwords.account_to_reset(id, token)):
        detail = (
            "It has been used, or is too old. If you have set a password with it, sign in with "
            "that password. Otherwise, ask for a new link where you got this one."
        )
        return error_page(request, 404, "This link does not work", detail)
    form = NewPasswordForm(request.POST or None, account=account)
    if form.is_valid():
        with form.refusal_as_errors():
            passwords.set_password(account, **form.cleaned_data)
            start_session(request, account)
            messages.success(request, DONE)
            return redirect("account")
    return render(request, "players/password.html", {"form": form, "account": account})
