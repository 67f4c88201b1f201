"""What every app's pages share: who is asking, and how a service's refusal reaches them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from players.common.refusals import Refusal
from players.models import NAME_PATTERN, Account
from players.services.caller import Caller


def caller_of(request: HttpRequest) -> Caller:
    return Caller(request.user if isinstance(request.user, Account) else None)


def account_of(request: HttpRequest) -> Account:
    return caller_of(request).signed_in()


def account_action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Make a view take only a signed-in POST. Signing in leads back to the form's own page."""

    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponse:
        if request.user.is_authenticated:
            return view(request, **parts)
        messages.error(request, "Your session had ended, so nothing was done.")
        return redirect_to_login(local_url(request, request.headers.get("Referer")) or "/")

    return require_POST(guarded)


def local_url(request: HttpRequest, url: str | None) -> str | None:
    """The address, if it is safe to redirect to."""
    is_local = url_has_allowed_host_and_scheme(url, request.get_host(), request.is_secure())
    return url if is_local else None


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Show a refusal as a message, for a lone button that has no field to show it beside."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, refusal.detail)


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    @contextmanager
    def refusal_as_errors(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            for field, faults in refusal.extra.get("errors", {None: [refusal.detail]}).items():
                self.add_error(field if field in self.fields else None, faults)

    def problems(self) -> str:
        return " ".join(str(fault) for faults in self.errors.values() for fault in faults)


class PlayerNameField(forms.RegexField):
    def __init__(self, **kwargs: Any) -> None:
        fault = "Use up to 40 letters, digits, - and _, starting with a letter or a digit."
        super().__init__(rf"^{NAME_PATTERN}\Z", error_messages={"invalid": fault}, **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").strip().lower()


def start_session(request: HttpRequest, account: Account) -> None:
    login(request, account, backend=settings.AUTHENTICATION_BACKENDS[0])


def error_page(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    context = {"status": status, "title": title, "detail": detail}
    return render(request, "error.html", context, status=status)


def site_url(request: HttpRequest) -> str:
    """This server's address, as a command takes it."""
    return request.build_absolute_uri("/").removesuffix("/")
