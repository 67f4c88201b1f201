from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from players.common.refusals import NotAuthenticated
from players.models import Account, Key
from players.services.caller import Caller
from players.services.keys import find_key

FOUND_KEYS = "kortbord.found_keys"
"""The scope key under which the web server may store the result of `find_keys` for a request."""


def bearer_token(request: HttpRequest) -> str | None:
    header: str = request.META.get("HTTP_AUTHORIZATION", "")
    if not header:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise NotAuthenticated("The Authorization header must read `Bearer KEY`.")
    return token.strip()


def identify(request: HttpRequest) -> Caller:
    """Who is asking, by key or by session, for code that runs outside DRF's authentication."""
    if token := bearer_token(request):
        return Caller((key := find_key(token)).account, key.player)
    user = get_user(request)
    return Caller(user if isinstance(user, Account) else None)


class SignedInIfPrivate(BasePermission):
    """For the schema and its page, which otherwise ignore any key."""

    def has_permission(self, request: Request, view: Any) -> bool:
        return not settings.PRIVATE or bool(identify(request._request).signed_in())


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Account, Key] | None:
        token = bearer_token(request)
        if token is None:
            return None
        found = request.META.get("asgi.scope", {}).get(FOUND_KEYS, {})
        key = found.get(token) or find_key(token)
        return key.account, key


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An account or player key."}
