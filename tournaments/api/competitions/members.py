"""Joining a competition and a team, and entering a player."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.refusals import TakesNoUploads
from players.api.endpoint import Endpoint
from players.common.api.inputs import Input, Text
from players.common.api.pagination import ListPagination, PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, LimitReached, NotFound
from players.refusals import NoConsent
from tournaments.api.competitions.serializers import Deadline, MemberSerializer, RosterRowSerializer
from tournaments.api.views import NewEntry
from tournaments.models import Member
from tournaments.models.member import LONGEST_NAME, LONGEST_STUDENT_ID
from tournaments.refusals import (
    AlreadyEntered,
    AlreadyMember,
    CompetitionFull,
    NotAMember,
    TeamFull,
    WrongJoinCode,
    WrongStatus,
)
from tournaments.services.competitions import access, members, staff, teams
from tournaments.services.competitions.roster import roster_of
from tournaments.services.competitions.standings import LadderStandings


class Identity(Input):
    real_name = Text(
        required=False,
        allow_blank=True,
        max_length=LONGEST_NAME,
        help_text="Only the organiser and staff see it.",
    )
    student_id = Text(
        required=False,
        allow_blank=True,
        max_length=LONGEST_STUDENT_ID,
        help_text="A number or an email address. Only the organiser and staff see it.",
    )


class Joining(Identity):
    join_code = Text(max_length=100)


@extend_schema_serializer(component_name="Renaming")
class MemberChanges(Identity):
    closes_at = Deadline(
        required=False,
        allow_null=True,
        help_text="For the organiser and staff: an extension for the member's team. Null ends it.",
    )


class TeamCode(Input):
    team_code = Text(max_length=100, help_text="From a teammate's `GET …/me/`.")


class PasswordLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="It works once, for a day.")


class MemberEndpoint(Endpoint):
    def show_member(self, member: Member, status: int = 200) -> Response:
        return self.show(MemberSerializer, {"member": member}, status)


class Members(MemberEndpoint):
    public_methods = ()
    query_class = PageQuery
    pagination_class = ListPagination

    @operation(
        "list_members", returns=RosterRowSerializer(many=True), refuses=[Forbidden, NotFound]
    )
    def get(self, request: Request, id: UUID) -> Response:
        """For its organiser, staff and admins: the members, in the order that they joined."""
        by, competition = self.caller.manager(), access.get_competition(id)
        access.check_manager(by, competition)
        rows = roster_of(LadderStandings(competition))
        return self.page(RosterRowSerializer, rows, is_staff=competition.is_run_by(by))

    @operation(
        "join_competition",
        body=Joining,
        examples={"Join": {"join_code": "from-the-organiser"}},
        returns=MemberSerializer,
        status=201,
        refuses=[Forbidden, WrongJoinCode, NotFound, WrongStatus, AlreadyMember, CompetitionFull],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Join. Its organiser and staff will be able to read the versions that you enter."""
        member = members.join(self.caller.manager(), id, **Joining.read(request.data))
        return self.show_member(member, 201)


class MemberDetail(MemberEndpoint):
    @operation(
        "rename_member",
        body=MemberChanges,
        examples={
            "Correct a name": {"real_name": "Ada Lovelace"},
            "Give an extension": {"closes_at": "2099-06-07T23:59:00+02:00"},
        },
        returns=MemberSerializer,
        refuses=[Forbidden, NotFound, WrongStatus],
    )
    def patch(self, request: Request, id: UUID, username: str) -> Response:
        """Correct your own name or id. The organiser and staff can change any member."""
        by, changes = self.caller.manager(), MemberChanges.read(request.data)
        return self.show_member(members.edit(by, id, username, **changes))

    @operation(
        "remove_member",
        returns=None,
        status=204,
        refuses=[Forbidden, NotFound, WrongStatus, LimitReached],
    )
    def delete(self, request: Request, id: UUID, username: str) -> Response:
        """Take a member out, and its results out of the ratings. In the final, disqualify it."""
        members.remove(self.caller.manager(), id, username)
        return Response(status=204)


class PasswordLink(Endpoint):
    @operation(
        "make_password_link",
        body=Input,
        returns=PasswordLinkSerializer,
        status=201,
        refuses=[Forbidden, NotFound],
    )
    def post(self, request: Request, id: UUID, username: str) -> Response:
        """For a member whose account came from your link, and takes part in nothing else."""
        Input.read(request.data)
        path = staff.password_path(self.caller.manager(), id, username)
        return self.show(PasswordLinkSerializer, {"url": request.build_absolute_uri(path)}, 201)


class OwnTeam(MemberEndpoint):
    @operation(
        "join_team",
        body=TeamCode,
        examples={"Join": {"team_code": "from-a-teammate"}},
        returns=MemberSerializer,
        refuses=[Forbidden, NotAMember, NotFound, WrongStatus, AlreadyMember, TeamFull],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Join a team. If it has handed in a bot, your own bot leaves the competition."""
        by, fields = self.caller.manager(), TeamCode.read(request.data)
        return self.show_member(teams.join(by, id, **fields))

    @operation(
        "leave_team",
        returns=None,
        status=204,
        refuses=[Forbidden, NotAMember, NotFound, WrongStatus, LimitReached],
    )
    def delete(self, request: Request, id: UUID) -> Response:
        """Leave your team. It keeps its code, and you start again with no bot."""
        teams.leave(self.caller.manager(), id)
        return Response(status=204)


class Entries(MemberEndpoint):
    @operation(
        "enter_competition",
        body=NewEntry,
        examples={"Enter": {"player": "my-bot"}},
        returns=MemberSerializer,
        status=201,
        refuses=[
            *(Forbidden, NotAMember, NoConsent, NotFound),
            *(WrongStatus, AlreadyEntered, TakesNoUploads),
        ],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Enter your one uploaded player. Its active version counts, and each that you upload."""
        member = members.enter(self.caller.manager(), id, NewEntry.read(request.data)["player"])
        return self.show_member(member, 201)
