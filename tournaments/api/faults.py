from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import BotFault
from players.api.endpoint import Endpoint
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, NotFound
from players.services.players import get_player
from tournaments.services import faults


class FaultSerializer(serializers.Serializer[BotFault]):
    match = serializers.UUIDField(source="match_id")
    seat = serializers.IntegerField()
    turn = serializers.IntegerField()
    reason = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    def get_reason(self, fault: BotFault) -> str:
        return str(self.context["reason_of"](fault))


class Faults(Endpoint):
    public_methods = ()
    query_class = PageQuery

    @operation("list_faults", returns=FaultSerializer(many=True), refuses=[Forbidden, NotFound])
    def get(self, request: Request, name: str) -> Response:
        """Why your hosted player's moves were forced, in matches whose record is open.

        Teammates, an organiser and staff get the faults from their own competitions.
        """
        listed = faults.listed_for(by := self.caller.manager(), get_player(name))
        listed = listed.select_related("match").order_by("-id")
        return self.page(FaultSerializer, listed, reason_of=faults.VisibleFaultReasons(by))
