"""Reading JSON that anybody may have written."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from games.engine.errors import EngineError, UnknownGame
from players.common.text import as_text


class VerificationError(EngineError):
    """The first thing that is wrong with a file."""


@contextmanager
def within(where: str) -> Iterator[None]:
    """Turn an engine error into a `VerificationError` that names its place in the file."""
    try:
        yield
    except UnknownGame as error:
        advice = "If you have the game's file, add --game PATH."
        raise VerificationError(f"{where}: {error} {advice}") from None
    except EngineError as error:
        raise VerificationError(f"{where}: {error}") from None


class Document(NamedTuple):
    where: str
    content: Any


def read_documents(file: io.BufferedReader) -> Iterator[Document]:
    """The file's JSON values: one a line, or one in all. A list at the top stands for its items."""
    try:
        for document in _values(as_text(file)):
            if isinstance(document.content, list):
                yield from (Document(f"Item {n}", x) for n, x in enumerate(document.content, 1))
            else:
                yield document
    except UnicodeError:
        raise VerificationError("The file is not text in UTF-8 or UTF-16.") from None


def _values(text: io.TextIOWrapper) -> Iterator[Document]:
    filled = ((number, line) for number, line in enumerate(text, 1) if line.strip())
    first = next(filled, None)
    if first is None:
        return
    if not first[1].rstrip().endswith(("}", "]")):
        yield _parse(first[0], first[1] + text.read())
        return
    for number, line in chain([first], filled):
        yield _parse(number, line.rstrip())


def _parse(line: int, text: str) -> Document:
    try:
        return Document(f"Line {line}", json.loads(text, object_pairs_hook=_without_repeats))
    except json.JSONDecodeError as error:
        raise VerificationError(
            f"Line {line + error.lineno - 1} is not JSON: {error.msg}."
        ) from None
    except (ValueError, RecursionError) as error:
        raise VerificationError(f"Line {line} cannot be read: {error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a key that is given twice, as a reader could believe the value that was unchecked."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("an object has the same key twice")
    return fields


NULL = type(None)
NOUNS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    dict: "an object",
    list: "a list",
    NULL: "null",
}


def expect(value: Any, shape: Any, path: str = "") -> None:
    """Raise a `VerificationError` unless the value has this shape.

    A shape is a type, a tuple of types, `[the shape of each item]` or `{field: its shape}`.
    """
    kind = type(shape) if isinstance(shape, list | dict) else shape
    types = kind if isinstance(kind, tuple) else (kind,)
    if type(value) not in types:
        nouns = " or ".join(NOUNS[each] for each in types)
        raise VerificationError(f"`{path}` must be {nouns}." if path else f"It must be {nouns}.")
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        raise VerificationError(f"`{path}` is not valid Unicode.")
    if isinstance(shape, list):
        for position, item in enumerate(value):
            expect(item, shape[0], f"{path}[{position}]")
    elif isinstance(shape, dict):
        for name, inner in shape.items():
            field = f"{path}.{name}".lstrip(".")
            if name not in value:
                raise VerificationError(f"`{field}` is missing.")
            expect(value[name], inner, field)


def compare(stated: Mapping[str, Any], actual: Mapping[str, Any], source: str) -> None:
    """Raise a `VerificationError` unless `stated` has every field and value of `actual`."""
    for name, value in actual.items():
        if name not in stated:
            raise VerificationError(f"`{name}` is missing.")
        if stated[name] != value:
            raise VerificationError(
                f"`{name}` is {_brief(stated[name])}, but {source} {_brief(value)}."
            )


def _brief(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 120 else f"{text[:120]}..."
