"""The page on which an account's owner erases it."""

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from players.pages.common import Form, account_of
from players.services import passwords
from tournaments.services import erasure


class EraseForm(Form):
    old = forms.CharField(
        strip=False,
        label="Your password",
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


@never_cache
@sensitive_post_parameters()
@login_required
def erase_account(request: HttpRequest) -> HttpResponse:
    account, form = account_of(request), EraseForm(request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            passwords.confirm(request, account, **form.cleaned_data)
            erasure.erase(account, by=account)
            logout(request)
            messages.success(request, "Your account is erased.")
            return redirect("sign-in")
    context = {"form": form, "consequence": erasure.CONSEQUENCE}
    return render(request, "tournaments/erase_account.html", context)
