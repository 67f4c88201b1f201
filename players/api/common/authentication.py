from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from players.models import Account, Key
from players.refusals import NotAuthenticated
from players.services.keys import find_key


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Account, Key] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        scheme, _, secret = header.partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("The Authorization header must read `Bearer KEY`.")
        key = find_key(secret.strip())
        return key.account, key


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An account or player key."}
