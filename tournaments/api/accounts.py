"""Creating and erasing an account. Both involve competitions."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from players.api.accounts import EXAMPLES, Credentials, NewKeySerializer
from players.api.endpoint import Endpoint
from players.common.api.inputs import Text
from players.common.api.schema import operation
from players.common.refusals import Forbidden, Invalid
from players.models import Key
from players.refusals import NameTaken, SignupClosed
from players.services import accounts
from tournaments.api.competitions.members import Joining
from tournaments.refusals import (
    CompetitionFull,
    WrongJoinCode,
    WrongStatus,
)
from tournaments.services import erasure
from tournaments.services.competitions import members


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
        elif given := fields.keys() & members.IDENTITY:
            fault = "It is kept by a competition, so it needs a `join_code`."
            raise Invalid({name: [fault] for name in sorted(given)})
        else:
            key = accounts.sign_up(**fields, address=self.address)
        return self.show(
            NewAccountSerializer, key.stored, 201, secret=key.secret, competition=joined
        )


class AccountDetail(Endpoint):
    @operation("erase_account", returns=None, status=204, refuses=[Forbidden, WrongStatus])
    def delete(self, request: Request, username: str) -> Response:
        """Erase your own account permanently: its names, keys, code and reports."""
        if (account := self.caller.manager()).username.lower() != username.lower():
            raise Forbidden("You can erase only your own account.")
        erasure.erase(account, by=account)
        return Response(status=204)
