"""Changing a row's settings, and saying for the log what changed."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from django.db.models import Model
from django.utils.text import capfirst

NOT_QUOTED = ("description", "seed")


def assign(row: Model, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Set the fields, and return what they were. A new game starts from its own options."""
    if "game" in fields and fields["game"] != row.serializable_value("game"):
        fields = {"options": {}, **fields}
    before = {name: getattr(row, name) for name in fields}
    for name, value in fields.items():
        setattr(row, name, value)
    return before


def since(row: Model, before: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the old values that no longer hold."""
    return {name: was for name, was in before.items() if was != getattr(row, name)}


def in_words(row: Model, changed: Mapping[str, Any]) -> str:
    labels = {field.name: capfirst(str(field.verbose_name)) for field in row._meta.fields}
    sentences = []
    for name, was in changed.items():
        if name in NOT_QUOTED:
            sentences.append(f"{labels[name]} replaced.")
        elif name == "options":
            now, was = row.serializable_value(name), was or {}
            sentences += [
                sentence(key, was.get(key), now[key]) for key in now if was.get(key) != now[key]
            ]
        else:
            sentences.append(sentence(labels[name], was, getattr(row, name)))
    return " ".join(sentences)


def sentence(label: str, was: object, now: object) -> str:
    return f"{capfirst(label.replace('_', ' '))}: {_value(was)} → {_value(now)}."


def _value(value: object) -> str:
    match value:
        case datetime():
            return f"{value.astimezone(UTC):%-d %b %Y, %H:%M} UTC"
        case bool():
            return "yes" if value else "no"
        case list():
            return ", ".join(map(str, value)) or "none"
    return "none" if value in (None, "") else str(value)
