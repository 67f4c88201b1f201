from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.http import content_disposition_header
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from players.api.authentication import identify
from players.common.api.inputs import Input
from players.common.refusals import Refusal
from players.models import Account, Key
from players.services.caller import Caller
from players.services.limits import request_rate


class Endpoint(GenericAPIView[Any]):
    """The base of every API view. Anyone may read, writing takes a key, services do the rest."""

    query_class: type[Input] = Input
    query_methods: Sequence[str] = SAFE_METHODS
    """The methods that accept that query string. The others accept none."""
    public_methods: Sequence[str] = SAFE_METHODS
    query: dict[str, Any]

    @cached_property
    def caller(self) -> Caller:
        account, key = self.request.user, self.request.auth
        if not isinstance(account, Account):
            return Caller()
        return Caller(account, key.player if isinstance(key, Key) else None)

    @property
    def address(self) -> str:
        """The client's address. The web server has already applied trusted proxies' headers."""
        return str(self.request.META["REMOTE_ADDR"])

    def perform_authentication(self, request: Request) -> None:
        try:
            super().perform_authentication(request)
        except Refusal:
            request_rate(None, self.address).spend()  # a bad key counts as an anonymous request
            raise

    def check_throttles(self, request: Request) -> None:
        request_rate(self.caller.account, self.address).spend()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in self.allowed_methods:
            return
        self._check_signed_in()
        accepted = self.query_class if request.method in self.query_methods else Input
        self.query = accepted.read(request.query_params.dict())

    def identify_again(self) -> None:
        """Authenticate again after a wait, as the key or the session may have ended."""
        request = self.request._request
        if self.caller.account:
            if not self.request.auth:
                request.session = type(request.session)(request.session.session_key)
            self.caller = identify(request)
        self._check_signed_in()

    def _check_signed_in(self) -> None:
        """A private server leaves open only the routes that give a key."""
        method = self.request.method
        if method not in self.public_methods or (settings.PRIVATE and method in SAFE_METHODS):
            self.caller.signed_in()

    def filters(self, *names: str) -> dict[str, Any]:
        """Those of these query parameters that were given."""
        return {name: self.query[name] for name in names if name in self.query}

    def get_serializer_context(self) -> dict[str, Any]:
        return {"caller": self.caller}

    def show(
        self, shape: type[BaseSerializer[Any]], instance: object, status: int = 200, **context: Any
    ) -> Response:
        serializer = shape(instance, context=self.get_serializer_context() | context)
        return Response(serializer.data, status)

    def page(
        self, shape: type[BaseSerializer[Any]], ordered: QuerySet[Any] | list[Any], **context: Any
    ) -> Response:
        rows = self.paginate_queryset(ordered)  # type: ignore[arg-type]
        return self.get_paginated_response(
            shape(rows, many=True, context=self.get_serializer_context() | context).data
        )


class Download(Endpoint):
    """One that answers with a file."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Accept any `Accept` header: the path determines the type, and only errors are JSON."""
        return super().perform_content_negotiation(request, force=True)

    def saved_as(self, name: str) -> dict[str, str]:
        return {"Content-Disposition": str(content_disposition_header(True, name))}
