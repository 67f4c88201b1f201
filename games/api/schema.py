"""Each game's options, view and events in the OpenAPI schema, made from the game itself."""

from typing import Any, TypedDict

from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.engine.game import AnyGame
from games.engine.options import options_schema
from games.engine.referee import Forfeit
from games.rules import GAMES

Schema = dict[str, Any]


class ViewBasics(TypedDict):
    seat: int | None
    to_move: int | None


class StoppedViewFields(TypedDict):
    game_error: str


class EventBasics(TypedDict):
    turn: int
    seat: int
    move: str
    forced: bool


def _name(game: AnyGame, part: str) -> str:
    return game.name.title() + part


def _reference(game: AnyGame, part: str) -> Schema:
    return {"$ref": f"#/components/schemas/{_name(game, part)}"}


def any_games(*parts: str, nullable: bool = False) -> Schema:
    """A schema that accepts these parts of any game.

    A generated client takes the first choice that fits, so each must require the fields that
    distinguish it.
    """
    choices = [_reference(game, part) for part in parts for game in GAMES.values()]
    if "View" in parts and any(game.validate for game in GAMES.values()):
        choices.append({"$ref": "#/components/schemas/StoppedView"})
    return {"anyOf": [*choices, {"type": "null"}] if nullable else choices}


@extend_schema_field(any_games("Options", "PartialOptions"))
class OptionsField(serializers.DictField):
    """The options that a request sets."""


@extend_schema_field(any_games("Options"))
class AllOptionsField(serializers.DictField):
    pass


@extend_schema_field({"$ref": "#/components/schemas/Event"})
class EventField(serializers.JSONField):
    pass


@extend_schema_field(list[Forfeit])  # type: ignore[arg-type]
class ForfeitsField(serializers.ListField):
    pass


def add_game_components(result: Schema, **_hook: Any) -> Schema:
    """Add each game's options, view and events to the finished schema. A drf-spectacular hook."""
    schemas = result["components"]["schemas"]
    for game in GAMES.values():
        which = {"game": {"type": "string", "const": game.name}}
        options, view = options_schema(game.options), _merge(ViewBasics, game.view_type)
        view["properties"] |= which | {"options": _reference(game, "Options")}
        view["required"] += ["game", "options"]
        events = which | {"events": {"type": "array", "items": _reference(game, "Event")}}
        schemas |= {
            _name(game, "Options"): options | {"required": list(options["properties"])},
            _name(game, "PartialOptions"): options,
            _name(game, "View"): view,
            _name(game, "Event"): _merge(EventBasics, game.effects_type),
            _name(game, "Events"): {
                "type": "object",
                "properties": schemas["Events"]["properties"] | events,
                "required": schemas["Events"]["required"],
            },
        }
    if any(game.validate for game in GAMES.values()):
        schemas["StoppedView"] = _merge(ViewBasics, StoppedViewFields)
    schemas["Event"] = _merge(EventBasics, *(game.effects_type for game in GAMES.values()))
    schemas["Events"] = any_games("Events")
    _rewrite_nullable(schemas)
    return result


def _rewrite_nullable(node: object) -> None:
    """Turn `nullable` into a `null` type. drf-spectacular writes the 3.0 form in a TypedDict."""
    if isinstance(node, dict):
        if node.pop("nullable", False):
            node["type"] = [node["type"], "null"]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            _rewrite_nullable(child)


def _merge(*typed_dicts: type | None) -> Schema:
    parts = [resolve_type_hint(each) for each in typed_dicts if each]  # type: ignore[no-untyped-call]
    return {
        "type": "object",
        "properties": {name: kind for part in parts for name, kind in part["properties"].items()},
        "required": [name for part in parts for name in part.get("required", [])],
    }
