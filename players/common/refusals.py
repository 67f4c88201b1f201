"""The exceptions with which services refuse a request. Each `code` is part of the public API."""

from collections.abc import Mapping
from typing import Any, ClassVar


class Refusal(Exception):
    """A subclass's docstring describes its code in the API's schema."""

    status: ClassVar[int]
    code: ClassVar[str]

    def __init__(self, detail: str | None = None, **extra: Any) -> None:
        self.detail = detail or str(self.__doc__)
        self.extra = extra
        super().__init__(self.detail)

    @property
    def in_words(self) -> str:
        """The message for a page, without the API's field names."""
        faults = [fault for each in self.extra.get("errors", {}).values() for fault in each]
        return " ".join(faults) or self.detail


class Invalid(Refusal):
    """A field is missing, unknown or wrong; `errors` says which."""

    status, code = 400, "invalid"

    def __init__(self, errors: Mapping[str, list[str]]) -> None:
        faults = (f"{field}: {fault}" for field in errors for fault in errors[field])
        super().__init__(" ".join(faults), errors=dict(errors))


class MalformedJson(Refusal):
    """The body is not JSON."""

    status, code = 400, "malformed_json"


class NotAuthenticated(Refusal):
    """This needs a key. Send the header `Authorization: Bearer KEY`."""

    status, code = 401, "not_authenticated"


class BadKey(Refusal):
    """The key is unknown or has been revoked."""

    status, code = 401, "bad_key"


class Forbidden(Refusal):
    """The caller may not do this."""

    status, code = 403, "forbidden"


class NotFound(Refusal):
    """There is nothing at this address."""

    status, code = 404, "not_found"


class RequestTimeout(Refusal):
    """The client has sent nothing for too long. Send the request again."""

    status, code = 408, "request_timeout"


class BodyTooLarge(Refusal):
    """The body is larger than the server accepts."""

    status, code = 413, "body_too_large"


class UnsupportedMediaType(Refusal):
    """The body must be sent with `Content-Type: application/json`, or an upload as a form."""

    status, code = 415, "unsupported_media_type"


class Unavailable(Refusal):
    """The database is not answering. Try again after `Retry-After` seconds."""

    status, code = 503, "unavailable"


class LimitReached(Refusal):
    """The account already has as many of these as the server allows."""

    status, code = 409, "limit_reached"


class Throttled(Refusal):
    """Too many requests, failed sign-ins or waiting polls. Wait for `Retry-After` seconds."""

    status, code = 429, "throttled"
