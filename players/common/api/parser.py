import json
from collections.abc import Mapping
from typing import IO, Any, NoReturn

from rest_framework.parsers import JSONParser

from players.common.refusals import MalformedJson

MOST_LEVELS = 16
TOO_DEEP = f"The body is nested too deeply: {MOST_LEVELS} levels is the most."


class JsonObjectParser(JSONParser):
    """Parses a JSON object, ignoring the charset that the client declares."""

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
            raise MalformedJson(TOO_DEEP) from None
        if not isinstance(body, dict):
            raise MalformedJson("The body must be a JSON object.")
        _check_depth(body)
        return body


def _check_depth(body: object) -> None:
    level = [body]
    for _ in range(MOST_LEVELS + 1):
        nested = [value for value in level if isinstance(value, dict | list)]
        if not nested:
            return
        level = [v for each in nested for v in (each.values() if isinstance(each, dict) else each)]
    raise MalformedJson(TOO_DEEP)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")
