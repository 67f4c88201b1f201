"""Looking inside JSON-like values."""

from functools import cache
from types import UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

hints_of = cache(get_type_hints)


def conforms(value, hint):
    """Whether the value has exactly the keys and types that the hint declares."""
    origin, arguments = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        hints = hints_of(hint)
        return hint.__required_keys__ <= value.keys() <= hints.keys() and all(
            conforms(value[key], hints[key]) for key in value
        )
    if origin is list:
        return type(value) is list and all(conforms(item, arguments[0]) for item in value)
    if origin in (Union, UnionType):
        return any(conforms(value, argument) for argument in arguments)
    return value in arguments if origin is Literal else type(value) is hint
