from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.inputs import GameName, MoveSeconds
from games.api.schema import AllOptionsField, OptionsField
from games.models import Seek
from games.refusals import BotChanged, NoVersion
from games.services import seeks
from players.api.endpoint import Endpoint
from players.api.inputs import PlayerName
from players.common.api.inputs import Input, Number, WholeNumber
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, LimitReached, NotFound


class NewSeek(Input):
    game = GameName()
    seats = WholeNumber()
    player = PlayerName(
        required=False, help_text="By default, the key's player or your only remote player."
    )
    options = OptionsField(required=False, help_text="Only the defaults give rated matches.")
    move_seconds = MoveSeconds(help_text=f"{seeks.USUAL_MOVE_SECONDS} unless given.")
    at_once = WholeNumber(
        required=False,
        min_value=1,
        max_value=1000,
        help_text="The most matches that run together; 1 unless given.",
    )
    ttl_seconds = Number(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=365 * 24 * 3600,
        help_text="It ends after this time unless you send it again. Without it, it stands.",
    )


class SeekSerializer(serializers.Serializer[Seek]):
    id = serializers.UUIDField()
    player = serializers.CharField(source="player.name")
    game = serializers.CharField()
    seats = serializers.IntegerField()
    options = AllOptionsField(source="complete_options")
    move_seconds = serializers.FloatField()
    at_once = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)


class Seeks(Endpoint):
    public_methods = ()
    query_class = PageQuery

    @operation("list_seeks", returns=SeekSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your seeks, newest first."""
        standing = seeks.of(self.caller).filter(once=False)
        return self.page(SeekSerializer, standing.order_by("-created_at", "pk"))

    @operation(
        "create_seek",
        body=NewSeek,
        examples={"Rated matches": {"game": "lama", "seats": 2}},
        returns=SeekSerializer,
        status=201,
        refuses=[Forbidden, BotChanged, NoVersion, LimitReached],
    )
    def post(self, request: Request) -> Response:
        """Ask for matches. A player key may do this. Sending the same seek again renews it."""
        return self.show(
            SeekSerializer, seeks.create(self.caller, **NewSeek.read(request.data)), 201
        )


class SeekDetail(Endpoint):
    @operation("delete_seek", returns=None, status=204, refuses=[NotFound])
    def delete(self, request: Request, id: UUID) -> Response:
        """Stop seeking. The matches that have started go on."""
        seeks.delete(self.caller, id)
        return Response(status=204)
