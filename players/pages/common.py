"""Helpers for every app's pages: identifying the caller, and displaying refusals."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from players.common.refusals import Invalid, Refusal
from players.models import NAME_PATTERN, Account
from players.services.caller import Caller


def caller_of(request: HttpRequest) -> Caller:
    return Caller(request.user if isinstance(request.user, Account) else None)


def account_of(request: HttpRequest) -> Account:
    return caller_of(request).signed_in()


def account_action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Make a view act only on a signed-in POST. Signing in leads back to the form's own page."""

    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponse:
        if request.method != "POST":  # The URL was typed or reloaded, or sign-in redirected here.
            return redirect("account" if request.path.startswith(reverse("account")) else "home")
        if request.user.is_authenticated:
            return view(request, **parts)
        return redirect_to_login(local_url(request, request.headers.get("Referer")) or "/")

    return login_not_required(guarded)


def confirmed_action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that answers a GET with `ask_first`, and acts on a POST."""
    return never_cache(login_required(require_http_methods(["GET", "HEAD", "POST"])(view)))


def is_confirmed(request: HttpRequest, consequence: str) -> bool:
    """Whether this is a POST that confirms the current consequence, and not an outdated one."""
    return request.method == "POST" and request.POST.get("consequence", consequence) == consequence


def ask_first(
    request: HttpRequest, question: str, consequence: str, confirm: str, back: str
) -> HttpResponse:
    words = {"question": question, "consequence": consequence, "confirm": confirm}
    return render(request, "confirm.html", words | {"back": back})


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
        messages.error(request, refusal.in_words)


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

    def remember_initial(self) -> None:
        """Send the initial values back with the form, so that `changes` compares with those.

        The stored values may have changed since the page was shown, and saving must not undo that.
        """
        for name, field in self.fields.items():
            field.show_hidden_initial = (
                not self.is_bound or self.add_initial_prefix(name) in self.data
            )

    def changes(self) -> dict[str, Any]:
        """The cleaned values of the fields that the user has changed."""
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def data_or_refusal(self) -> dict[str, Any]:
        """The cleaned data, or raise `Invalid`. For a small form that has no page of its own."""
        if not self.is_valid():
            raise Invalid({"form": [self.problems()]})
        return self.cleaned_data

    def problems(self) -> str:
        labelled = (f"{field.label}: {fault}" for field in self for fault in field.errors)
        return " ".join([*map(str, self.non_field_errors()), *labelled])


class PlayerNameField(forms.RegexField):
    def __init__(self, **kwargs: Any) -> None:
        fault = (
            "Use up to 40 letters a-z, digits, - and _, starting with a letter or a digit. "
            "Letters such as å and é are not allowed."
        )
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
