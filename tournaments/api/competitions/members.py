"""Signing up, joining a competition and entering a player in it."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.refusals import TakesNoUploads
from players.api.accounts import EXAMPLES, Credentials, NewKeySerializer
from players.api.endpoint import Endpoint
from players.common.api.inputs import Input, Text
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, Invalid, NotFound
from players.models import Key
from players.refusals import NameTaken, NoConsent, SignupClosed
from players.services import accounts
from tournaments.api.competitions.serializers import MemberSerializer
from tournaments.api.views import NewEntry
from tournaments.refusals import (
    AlreadyEntered,
    AlreadyMember,
    CompetitionFull,
    NotAMember,
    WrongJoinCode,
    WrongStatus,
)
from tournaments.services.competitions import access, members


class Joining(Input):
    join_code = Text(max_length=100)
    real_name = Text(
        required=False, allow_blank=True, max_length=200, help_text="Only the organiser sees it."
    )


class Renaming(Input):
    real_name = Text(allow_blank=True, max_length=200)


class SignUp(Credentials, Joining):
    join_code = Text(required=False, max_length=100, help_text="A competition's, to join it too.")


class NewAccountSerializer(NewKeySerializer):
    competition = serializers.SerializerMethodField(help_text="The one that it has joined.")

    def get_competition(self, _key: Key) -> UUID | None:
        return self.context.get("competition")


class Accounts(Endpoint):
    public_methods = ("POST",)

    @operation(
        "sign_up",
        body=SignUp,
        examples=EXAMPLES,
        returns=NewAccountSerializer,
        status=201,
        refuses=[SignupClosed, WrongJoinCode, NameTaken, WrongStatus, CompetitionFull],
    )
    def post(self, request: Request) -> Response:
        """Create an account: with a competition's `join_code`, or where sign-up is open."""
        fields, joined = SignUp.read(request.data), None
        if "join_code" in fields:
            key, competition = members.sign_up(**fields, address=self.address)
            joined = competition.pk
        elif "real_name" in fields:
            raise Invalid(
                {"real_name": ["It is kept by a competition, so it needs a `join_code`."]}
            )
        else:
            key = accounts.sign_up(**fields, address=self.address)
        return self.show(
            NewAccountSerializer, key.stored, 201, secret=key.secret, competition=joined
        )


class Members(Endpoint):
    public_methods = ()
    query_class = PageQuery

    @operation("list_members", returns=MemberSerializer(many=True), refuses=[Forbidden, NotFound])
    def get(self, request: Request, id: UUID) -> Response:
        """For its organiser and admins: the members, in the order that they joined."""
        access.check_manager(self.caller.manager(), competition := access.get_competition(id))
        found = competition.members.with_versions().select_related("account", "player")
        return self.page(MemberSerializer, found.order_by("pk"))

    @operation(
        "join_competition",
        body=Joining,
        examples={"Join": {"join_code": "from-the-organiser"}},
        returns=MemberSerializer,
        status=201,
        refuses=[Forbidden, WrongJoinCode, NotFound, WrongStatus, AlreadyMember, CompetitionFull],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Join. Its organiser will be able to read the versions that you enter."""
        member = members.join(self.caller.manager(), id, **Joining.read(request.data))
        return self.show(MemberSerializer, member, 201)


class MemberDetail(Endpoint):
    @operation(
        "rename_member",
        body=Renaming,
        examples={"Correct it": {"real_name": "Ada Lovelace"}},
        returns=MemberSerializer,
        refuses=[Forbidden, NotFound],
    )
    def patch(self, request: Request, id: UUID, username: str) -> Response:
        """Correct a real name: your own or, as the organiser, any member's."""
        by, competition = self.caller.manager(), access.get_competition(id)
        member = members.rename(by, competition, username, **Renaming.read(request.data))
        return self.show(MemberSerializer, member)

    @operation(
        "remove_member", returns=None, status=204, refuses=[Forbidden, NotFound, WrongStatus]
    )
    def delete(self, request: Request, id: UUID, username: str) -> Response:
        """Take a member out, and its results out of the ratings. In the final, disqualify it."""
        members.remove(self.caller.manager(), id, username)
        return Response(status=204)


class Entries(Endpoint):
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
        return self.show(MemberSerializer, member, 201)
