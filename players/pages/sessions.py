from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from players.pages.account import show_key
from players.pages.forms import SignInForm, SignUpForm
from players.refusals import SignupClosed
from players.services import accounts


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "players/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(open_signup=settings.OPEN_SIGNUP, **kwargs)


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGNUP:
        closed = {"status": 403, "title": "Sign-up is closed", "detail": SignupClosed().detail}
        return render(request, "error.html", closed, status=403)
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            key = accounts.sign_up(**form.cleaned_data, address=request.META["REMOTE_ADDR"])
            login(request, key.stored.account, backend=settings.AUTHENTICATION_BACKENDS[0])
            return show_key(request, key.secret)
    return render(request, "players/sign_up.html", {"form": form})
