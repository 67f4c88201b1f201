"""Serializers and fields that refuse what DRF would ignore or coerce."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any
from uuid import UUID

from rest_framework import serializers

from players.common.refusals import Invalid


class Input(serializers.Serializer[Any]):
    """A request's body or query. An unknown field is an error."""

    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        try:
            return dict(cls.reader().run_validation(data))
        except serializers.ValidationError as error:
            errors = serializers.as_serializer_error(error)
            raise Invalid({field: list(_flatten(errors[field])) for field in errors}) from None

    @classmethod
    @cache
    def reader(cls) -> "Input":
        """A cached instance for all requests, as creating one copies all its fields."""
        return cls()

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [n for n in data if n not in self.fields]):
            raise serializers.ValidationError({name: [self._hint(name)] for name in unknown})
        return super().to_internal_value(data)

    def _hint(self, name: str) -> str:
        known = list(self.fields)
        if nearest := get_close_matches(name[:100], known, n=1):
            return f"Unknown field. Did you mean {nearest[0]!r}?"
        return f"Unknown field. The known ones are: {', '.join(known) or 'none'}."


def _flatten(faults: Any) -> Iterator[str]:
    """Nested faults as lines that start with their path, so `errors` has one shape."""
    if isinstance(faults, Mapping):
        for key, nested in faults.items():
            yield from (f"{key}: {fault}" for fault in _flatten(nested))
    else:
        yield from map(str, faults)


class Text(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise serializers.ValidationError("Must be a string.")
        return super().to_internal_value(data)


class Choice(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or data.lower() not in self.choices:
            raise serializers.ValidationError(f"Must be one of: {', '.join(self.choices)}.")
        return data.lower()


class WholeNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            raise serializers.ValidationError("Must be a whole number.")
        return data


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if type(data) not in (int, float):
            raise serializers.ValidationError("Must be a number.")
        return super().to_internal_value(data)


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            raise serializers.ValidationError("Must be true or false.")
        return data


class Id(serializers.UUIDField):
    _text = Text()

    def to_internal_value(self, data: Any) -> UUID:
        return super().to_internal_value(self._text.to_internal_value(data))
