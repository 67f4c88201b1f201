from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from players.pages.common import error_page, local_url, start_session
from players.pages.forms import SignInForm, SignUpForm
from players.refusals import SignupClosed
from players.services import accounts
from players.services.keys import IssuedKey

NOT_AFTER_SIGN_IN = ("reset-password", "sign-in", "sign-up")
"""Pages that are of no use once somebody has signed in. Signing in also ends a reset link."""


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "players/sign_in.html"

    def get_redirect_url(self) -> str:
        """The page to return to, or nothing if the home page is more useful."""
        url = super().get_redirect_url()
        try:
            return "" if resolve(urlsplit(url).path).url_name in NOT_AFTER_SIGN_IN else url
        except Resolver404:
            return url

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            open_signup=settings.OPEN_SIGNUP, contact=settings.CONTACT, **kwargs
        )


class SignOut(LogoutView):
    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return redirect("home")


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGNUP:
        return error_page(request, 403, "Sign-up is closed", SignupClosed().detail)
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            key = accounts.sign_up(**form.cleaned_data, address=request.META["REMOTE_ADDR"])
            sign_in_newcomer(request, key)
            onward = local_url(request, request.GET.get("next"))
            return HttpResponseRedirect(onward or reverse("account"))
    return render(request, "players/sign_up.html", {"form": form})


def sign_in_newcomer(request: HttpRequest, key: IssuedKey) -> None:
    """Sign in a new account, and delete its first key. The user creates one when it is needed."""
    key.stored.delete()
    start_session(request, key.stored.account)
    messages.success(request, f"Welcome, {key.stored.account}. Your account is ready.")
