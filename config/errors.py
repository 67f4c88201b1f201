"""Every error that the API gives, as an RFC 9457 problem."""

import logging
from http import HTTPStatus
from typing import Any

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from rest_framework import exceptions

from players.common import refusals
from players.common.api.schema import PROBLEM_JSON, problem
from players.common.refusals import Refusal

SERVER_ERROR = (500, "server_error", "The server failed, and has logged why.")

logger = logging.getLogger(__name__)


def problem_response(status: int, code: str, detail: str, **extra: Any) -> JsonResponse:
    body = problem(status, code, detail, **extra)
    response = JsonResponse(body, status=status, content_type=PROBLEM_JSON)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        response["Retry-After"] = extra.get("retry_after", 1)
    return response


def refusal_response(refusal: Refusal) -> JsonResponse:
    return problem_response(refusal.status, refusal.code, refusal.detail, **refusal.extra)


def page_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Render a refusal as HTML for a browser, and otherwise as JSON.

    The template does not get the request, so rendering needs no database.
    """
    response = refusal_response(refusal)
    if "text/html" in request.headers.get("Accept", ""):
        title = HTTPStatus(refusal.status).phrase.capitalize()
        context = {"status": refusal.status, "title": title, "detail": refusal.detail}
        response.content = render_to_string("error.html", context)
        response["Content-Type"] = "text/html; charset=utf-8"
    return response


def database_refusal(error: Exception) -> Refusal:
    logger.warning("The database did not answer: %s", error)
    return refusals.Unavailable()


def handle_api_error(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    match error:
        case Refusal():
            return refusal_response(error)
        case exceptions.UnsupportedMediaType():
            return refusal_response(refusals.UnsupportedMediaType())
        case exceptions.PermissionDenied():
            return refusal_response(refusals.Forbidden(str(error.detail)))
        case exceptions.APIException():
            return problem_response(error.status_code, error.default_code, str(error.detail))
        case OperationalError() | InterfaceError():
            return refusal_response(database_refusal(error))
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This server does not answer to that host name. Add it to ALLOWED_HOSTS."
        return problem_response(400, "disallowed_host", detail)
    return problem_response(400, "bad_request", "The request cannot be read.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return refusal_response(refusals.NotFound(f"There is nothing at {request.path}"))
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem_response(*SERVER_ERROR)
    return defaults.server_error(request)
