from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.engine.errors import UnknownGame
from games.engine.game import AnyGame
from games.engine.options import options_schema
from games.rules import GAMES, get_game
from games.services import bots
from games.services.kits import starter_kit
from players.api.endpoint import Download, Endpoint
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import NotFound

BYTES = "application/octet-stream"


class BotSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="A hosted player's `bot`.")
    description = serializers.CharField()
    params = serializers.DictField(help_text="A JSON Schema.")


class GameSerializer(serializers.Serializer[AnyGame]):
    name = serializers.CharField()
    title = serializers.CharField()
    version = serializers.IntegerField()
    seats = serializers.ListField(
        child=serializers.IntegerField(), help_text="Every seat count that it takes."
    )
    options = serializers.SerializerMethodField(help_text="A JSON Schema.")
    bots = serializers.SerializerMethodField()

    def get_options(self, game: AnyGame) -> dict[str, Any]:
        return options_schema(game.options)

    @extend_schema_field(BotSerializer(many=True))
    def get_bots(self, game: AnyGame) -> list[dict[str, Any]]:
        return bots.catalogue(game, self.context["caller"].account)


class Games(Endpoint):
    query_class = PageQuery

    @operation("list_games", returns=GameSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every game, always on one page."""
        games = [self.show(GameSerializer, game).data for game in GAMES.values()]
        return Response({"next": None, "previous": None, "results": games})


class GameDetail(Endpoint):
    @operation("get_game", returns=GameSerializer, refuses=[NotFound])
    def get(self, request: Request, game: str) -> Response:
        """A game's seat counts, its options, and the bots that can be hosted."""
        return self.show(GameSerializer, _game_called(game))


class GameKit(Download):
    @operation("get_game_kit", returns=OpenApiTypes.BINARY, media_types=[BYTES], refuses=[NotFound])
    def get(self, request: Request, game: str) -> HttpResponse:
        """The starter kit, with the game's default settings. It needs only Python 3.11 or newer."""
        found = _game_called(game)
        headers = self.saved_as(f"{found.name}-kit.zip")
        return HttpResponse(starter_kit(found), BYTES, headers=headers)


def _game_called(name: str) -> AnyGame:
    try:
        return get_game(name)
    except UnknownGame as error:
        raise NotFound(str(error)) from None
