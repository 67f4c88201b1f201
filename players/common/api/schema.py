"""Describing endpoints in OpenAPI, each refusal with its code."""

from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus
from itertools import groupby
from typing import Any, TypeVar

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiExample, OpenApiResponse, extend_schema
from rest_framework import serializers

from players.common import refusals
from players.common.api.inputs import Input
from players.common.refusals import Refusal

PROBLEM_JSON = "application/problem+json"
ON_ANY_REQUEST = (
    refusals.Invalid,
    refusals.NotAuthenticated,
    refusals.BadKey,
    refusals.Throttled,
    refusals.Unavailable,
)
ON_ANY_BODY = (
    refusals.MalformedJson,
    refusals.RequestTimeout,
    refusals.BodyTooLarge,
    refusals.UnsupportedMediaType,
)

Handler = TypeVar("Handler", bound=Callable[..., Any])


class ProblemSerializer(serializers.Serializer[Any]):
    """An error, as RFC 9457 has it."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable: branch on this.")
    detail = serializers.CharField(help_text="The cause, for people.")
    errors = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()), required=False
    )
    retry_after = serializers.IntegerField(required=False, help_text="In seconds.")
    legal_moves = serializers.ListField(child=serializers.CharField(), required=False)


def problem(status: int, code: str, detail: str, **extra: Any) -> dict[str, Any]:
    return {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": code,
        "detail": detail,
        **extra,
    }


def operation(
    name: str,
    *,
    returns: Any,
    status: int = 200,
    media_types: Sequence[str] = (),
    body: type[Input] | None = None,
    examples: Mapping[str, Any] | None = None,
    refuses: Sequence[type[Refusal]] = (),
) -> Callable[[Handler], Handler]:
    """Document a handler. `examples` are bodies, by title. `media_types` are for a file."""
    possible = sorted([*ON_ANY_REQUEST, *(ON_ANY_BODY if body else ()), *refuses], key=_status)
    responses: dict[Any, Any] = {(status, *media_types) if media_types else status: returns}
    for refused, group in groupby(possible, key=_status):
        responses[refused, PROBLEM_JSON] = _describe(list(group))
    return extend_schema(
        operation_id=name,
        summary=name.replace("_", " ").capitalize(),
        request=body,
        responses=responses,
        examples=[
            OpenApiExample(title, value, request_only=True)
            for title, value in (examples or {}).items()
        ],
    )


def _status(refusal: type[Refusal]) -> int:
    return refusal.status


def _describe(group: list[type[Refusal]]) -> OpenApiResponse:
    return OpenApiResponse(
        ProblemSerializer,
        description="\n".join(f"- `{refusal.code}`: {refusal.__doc__}" for refusal in group),
        examples=[
            OpenApiExample(
                r.code, problem(r.status, r.code, str(r.__doc__)), media_type=PROBLEM_JSON
            )
            for r in group
        ],
    )


class EndpointSchema(AutoSchema):
    """Documents an `Endpoint`'s query and public methods, and forbids extra `Input` fields."""

    view: Any

    def get_override_parameters(self) -> list[Any]:
        query = self.view.query_class
        return [query] if self.method in self.view.query_methods and query is not Input else []

    def get_auth(self) -> list[Any]:
        schemes = [scheme for scheme in super().get_auth() if scheme]
        return [*schemes, {}] if self.method in self.view.public_methods else schemes

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return schema | {"additionalProperties": False} if isinstance(serializer, Input) else schema
