"""A competition's teaching assistants."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from players.api.endpoint import Endpoint
from players.common.api.inputs import Input, Text
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, NotFound
from players.models import Account
from tournaments.refusals import AlreadyMember
from tournaments.services.competitions import access, staff


class NewStaff(Input):
    username = Text(max_length=150)


class StaffSerializer(serializers.Serializer[Account]):
    username = serializers.CharField()


class Staff(Endpoint):
    public_methods = ()
    query_class = PageQuery

    @operation("list_staff", returns=StaffSerializer(many=True), refuses=[Forbidden, NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """For its organiser, staff and admins: the staff, by username."""
        access.check_manager(self.caller.manager(), competition := access.get_competition(id))
        return self.page(StaffSerializer, competition.staff.order_by("username"))

    @operation(
        "add_staff",
        body=NewStaff,
        examples={"An assistant": {"username": "my-assistant"}},
        returns=StaffSerializer,
        status=201,
        refuses=[Forbidden, NotFound, AlreadyMember],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Let an account do all that the organiser can, except change the staff and delete."""
        account = staff.add(self.caller.manager(), id, **NewStaff.read(request.data))
        return self.show(StaffSerializer, account, 201)


class StaffDetail(Endpoint):
    @operation("remove_staff", returns=None, status=204, refuses=[Forbidden, NotFound])
    def delete(self, request: Request, id: UUID, username: str) -> Response:
        """For its organiser: take an account off the staff."""
        staff.remove(self.caller.manager(), id, username)
        return Response(status=204)
