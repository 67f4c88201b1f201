from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from players.api.endpoint import Endpoint
from players.api.inputs import PlayerName
from players.common.api.inputs import Input, Text
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, NotFound
from players.models import Key
from players.refusals import BadCredentials
from players.services import accounts, keys

EXAMPLES = {"Credentials": {"username": "my-account", "password": "a long passphrase"}}


class Credentials(Input):
    username = Text(max_length=150)
    password = Text(max_length=1000, trim_whitespace=False)


@extend_schema_serializer(component_name="Credentials")
class NewKeyRequest(Credentials):
    label = Text(required=False, allow_blank=True, max_length=100, help_text="Its use.")  # type: ignore[assignment]


class KeyQuery(PageQuery):
    account = Text(required=False, help_text="For admins: another account's keys.")
    player = PlayerName(required=False, help_text="This player's key, not the account's own.")


class KeySerializer(serializers.Serializer[Key]):
    id = serializers.IntegerField()
    prefix = serializers.CharField(help_text="The key's start, to recognise it by.")
    username = serializers.CharField(source="account.username")
    player = serializers.CharField(source="player.name", allow_null=True)
    label = serializers.CharField()  # type: ignore[assignment]
    created_at = serializers.DateTimeField()
    last_used_at = serializers.DateTimeField(allow_null=True, help_text="To within a minute.")


class NewKeySerializer(KeySerializer):
    key = serializers.SerializerMethodField(help_text="Shown this once.")

    def get_key(self, _key: Key) -> str:
        return str(self.context["secret"])


class Keys(Endpoint):
    public_methods = ("POST",)
    query_class = KeyQuery

    @operation("list_keys", returns=KeySerializer(many=True), refuses=[Forbidden])
    def get(self, request: Request) -> Response:
        """Your account keys, without their secrets."""
        account = self.caller.manager()
        wanted: dict[str, Any] = {"player__name": self.query.get("player")}
        if "account" in self.query:
            wanted["account__username__iexact"] = self.query["account"]
        if not (account.is_superuser and self.query.keys() & {"account", "player"}):
            wanted["account"] = account
        found = Key.objects.filter(**wanted).select_related("account", "player")
        return self.page(KeySerializer, found.order_by("-id"))

    @operation(
        "create_key",
        body=NewKeyRequest,
        examples=EXAMPLES,
        returns=NewKeySerializer,
        status=201,
        refuses=[BadCredentials],
    )
    def post(self, request: Request) -> Response:
        """Trade a username and password for a new account key."""
        key = accounts.sign_in(request, **NewKeyRequest.read(request.data))
        return self.show(NewKeySerializer, key.stored, 201, secret=key.secret)


class KeyDetail(Endpoint):
    @operation("revoke_key", returns=None, status=204, refuses=[Forbidden, NotFound])
    def delete(self, request: Request, id: int) -> Response:
        """Revoke one of your keys or, as an admin, anyone's."""
        keys.revoke_key(self.caller.manager(), id)
        return Response(status=204)
