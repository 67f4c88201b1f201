"""What every app's pages share: who is asking, and how a service's refusal reaches them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from players.common.refusals import Refusal
from players.models import NAME_PATTERN, Account
from players.services.caller import Caller


def caller_of(request: HttpRequest) -> Caller:
    return Caller(request.user if isinstance(request.user, Account) else None)


def account_of(request: HttpRequest) -> Account:
    return caller_of(request).signed_in()


def account_action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Make a view take only a signed-in POST. Signing in does not lead back, as that is a GET."""
    return require_POST(login_required(view, redirect_field_name=None))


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
