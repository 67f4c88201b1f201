from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import BotFault
from games.services.hosting import readable_faults
from players.api.endpoint import Endpoint
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, NotFound
from players.services.players import get_player


class FaultSerializer(serializers.Serializer[BotFault]):
    match = serializers.UUIDField(source="match_id")
    seat = serializers.IntegerField()
    turn = serializers.IntegerField()
    reason = serializers.CharField()
    created_at = serializers.DateTimeField()


class Faults(Endpoint):
    public_methods = ()
    query_class = PageQuery

    @operation("list_faults", returns=FaultSerializer(many=True), refuses=[Forbidden, NotFound])
    def get(self, request: Request, name: str) -> Response:
        """Why your hosted player's moves were forced, in matches whose record is open."""
        faults = readable_faults(self.caller.manager(), get_player(name))
        return self.page(FaultSerializer, faults.order_by("-id"))
