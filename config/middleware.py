from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.sessions import middleware as sessions
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponsePermanentRedirect
from django.middleware import common
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from config import errors
from players.common.refusals import Refusal
from players.services.limits import request_rate

GetResponse = Callable[[HttpRequest], HttpResponseBase]


def is_form(request: HttpRequest) -> bool:
    return request.method == "POST" and not request.path_info.startswith("/api/")


class CommonMiddleware(common.CommonMiddleware):
    """Django's middleware, except that the monitoring paths accept any host name.

    Probes and Prometheus use a container's own name or address. Those paths build no link from it.
    """

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        if request.path_info in ("/healthz", "/readyz", "/metrics"):
            return None
        return super().process_request(request)


class SessionMiddleware(sessions.SessionMiddleware):
    """Django's middleware, except that only a form submission can clear the session cookie.

    A poll from an old tab may be answered after the user has signed in again in a new one.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        if request.session.is_empty() and not is_form(request):
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response


def normalise_api_path(get_response: GetResponse) -> GetResponse:
    """Accept an API path in any letter case, with or without its trailing slash.

    A redirect would lose the request's body.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith("/api/"):
            request.path_info = request.path_info.lower().removesuffix("/") + "/"
        return get_response(request)

    return middleware


class PageRefusals(MiddlewareMixin):
    """Applies the API's rate limit to pages, and renders refusals as HTML."""

    def process_view(self, request: HttpRequest, *_view: object) -> HttpResponseBase | None:
        if request.path_info.startswith(("/api/v1/", "/healthz", "/readyz")):
            return None
        try:
            request_rate(None, request.META["REMOTE_ADDR"]).spend()
        except Refusal as refusal:
            return errors.page_response(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if isinstance(error, OperationalError | InterfaceError):
            error = errors.database_refusal(error)
        return errors.page_response(request, error) if isinstance(error, Refusal) else None


def explain_sign_in(get_response: GetResponse) -> GetResponse:
    """Tell a user whose form was redirected to the sign-in page that it was not processed."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        was_anonymous = is_form(request) and not request.user.is_authenticated
        response = get_response(request)
        sign_in_pages = (reverse("sign-in"), reverse("admin:login")) if was_anonymous else ()
        if response.get("Location", "").startswith(sign_in_pages):
            messages.error(request, "Your session had ended, so nothing was done.")
        return response

    return middleware


class PrivatePages(LoginRequiredMiddleware):
    """With `KORTBORD_PRIVATE`, a page needs an account unless it is `login_not_required`."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        return super().process_view(request, *view) if settings.PRIVATE else None
