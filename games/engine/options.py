"""Named settings with a default and bounds: a game's options and a bot's parameters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from games.engine.errors import BadOptions

Options = dict[str, Any]


@dataclass(frozen=True)
class FlagOption:
    name: str
    help: str
    default: bool

    def clean(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise ValueError("Must be true or false.")
        return value

    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}


@dataclass(frozen=True)
class NumberOption:
    name: str
    help: str
    default: int
    least: int
    most: int

    def clean(self, value: object) -> int:
        if type(value) is not int or not self.least <= value <= self.most:
            raise ValueError(f"Must be a whole number from {self.least} to {self.most}.")
        return value

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}


@dataclass(frozen=True)
class ChoiceOption:
    name: str
    help: str
    choices: tuple[str, ...]

    @property
    def default(self) -> str:
        return self.choices[0]

    def clean(self, value: object) -> str:
        """The choice as text. It may be given as a whole number, as commands read `7` as one."""
        if type(value) is int:
            value = str(value)
        if not isinstance(value, str) or value.lower() not in self.choices:
            raise ValueError(f"Must be one of: {', '.join(self.choices)}.")
        return value.lower()

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.choices)}


Option = FlagOption | NumberOption | ChoiceOption


def check_definitions(options: Sequence[Option]) -> None:
    """Raise unless each option can be typed as `name=value`, and accepts its own values."""
    if not all(isinstance(option, Option) for option in options):
        raise TypeError("Each option must be a FlagOption, a NumberOption or a ChoiceOption.")
    for option in options:
        is_repeated = sum(each.name == option.name for each in options) > 1
        if is_repeated or not re.fullmatch("[a-z][a-z0-9_]*", option.name):
            raise ValueError(
                f"The option name {option.name!r} must be unique and in small letters."
            )
        if isinstance(option, ChoiceOption) and not (
            isinstance(option.choices, tuple | list)
            and option.choices
            and all(isinstance(each, str) and each == each.lower() for each in option.choices)
        ):
            raise ValueError(f"The choices of {option.name} must be texts in small letters.")
        try:
            option.clean(option.default)
        except ValueError as fault:
            raise ValueError(f"The default of {option.name} is not allowed. {fault}") from None


def clean_options(known: Sequence[Option], given: Mapping[str, object]) -> Options:
    """Every option's value, the defaults filled in. Reports all the faults at once."""
    values = {option.name: option.default for option in known}
    faults = {name: _unknown_name(known) for name in given if name not in values}
    for option in known:
        try:
            if option.name in given:
                values[option.name] = option.clean(given[option.name])
        except ValueError as fault:
            faults[option.name] = str(fault)
    if faults:
        raise BadOptions(faults)
    return values


def _unknown_name(known: Sequence[Option]) -> str:
    names = ", ".join(option.name for option in known)
    hint = f"The known ones are: {names}." if names else "There are none to set."
    return f"Unknown name. {hint}"


def options_schema(known: Sequence[Option]) -> dict[str, Any]:
    """The JSON Schema of what `clean_options` accepts."""
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            option.name: {**option.schema(), "default": option.default, "description": option.help}
            for option in known
        },
    }
