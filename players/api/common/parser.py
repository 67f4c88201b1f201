import json
from collections.abc import Mapping
from typing import IO, Any, NoReturn

from rest_framework.parsers import JSONParser

from players.refusals import MalformedJson


class JsonObjectParser(JSONParser):
    """Reads the bytes as JSON defines them, whatever charset the client claims."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        try:
            body = json.load(stream, parse_constant=_refuse_constant)
        except ValueError as error:
            raise MalformedJson(f"The body is not valid JSON: {error}") from None
        except RecursionError:
            raise MalformedJson("The body is nested too deeply.") from None
        if not isinstance(body, dict):
            raise MalformedJson("The body must be a JSON object.")
        return body


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")
