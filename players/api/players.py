from typing import Literal

from django.db.models import Q
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from players.api.endpoint import Endpoint
from players.api.inputs import PlayerName
from players.common.api.inputs import Flag, Input, Text, WholeNumber
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, NotFound
from players.models import Player
from players.models.player import online_now
from players.refusals import HostedPlayer, NameTaken, NoConsent, NoSandbox, UploadsOff
from players.services.keys import replace_player_key
from players.services.players import create_player, get_player, update_player


class Profile(Input):
    """What can change about a player."""

    display_name = Text(required=False, allow_blank=True, max_length=100)
    invitable = Flag(required=False, help_text="Let any organiser enter it in a tournament.")
    accepts_challenges = Flag(required=False, help_text="Let any account seat it in a match.")
    max_matches = WholeNumber(
        required=False,
        min_value=1,
        max_value=1000,
        help_text="The most matches that tournaments or seeks give it at once; 16 at first.",
    )


class PlayerChange(Profile):
    version = WholeNumber(required=False, help_text="A ready version, to make it the active one.")


class NewPlayer(Profile):
    """A remote player, or with `bot` or `uploads` a hosted one."""

    name = PlayerName()
    bot = Text(required=False, allow_null=True, max_length=255, help_text="A game lists its bots.")
    params = serializers.DictField(required=False)
    uploads = Flag(required=False, help_text="You will upload its code, as versions.")


class PlayerQuery(PageQuery):
    owner = Text(required=False, help_text="A username.")
    invitable = serializers.BooleanField(required=False, help_text="Open to any organiser, or not.")
    accepts_challenges = serializers.BooleanField(required=False)
    online = serializers.BooleanField(required=False)
    mine = serializers.BooleanField(required=False, help_text="Your account's, or all others.")


class PlayerSerializer(serializers.Serializer[Player]):
    name = serializers.CharField()
    display_name = serializers.CharField()
    kind = serializers.SerializerMethodField()
    owner = serializers.CharField(
        source="owner.username", allow_null=True, help_text="Null for a house bot."
    )
    bot = serializers.SerializerMethodField()
    params = serializers.DictField()
    bot_digest = serializers.SerializerMethodField(help_text="The SHA-256 of a bot file.")
    uploads = serializers.BooleanField(source="takes_uploads")
    version = serializers.IntegerField(allow_null=True, help_text="The upload that it plays.")
    invitable = serializers.BooleanField()
    accepts_challenges = serializers.BooleanField()
    online = serializers.BooleanField(
        source="is_online", help_text="It is hosted, or has polled in the last minute."
    )
    max_matches = serializers.IntegerField()
    created_at = serializers.DateTimeField()

    def get_kind(self, player: Player) -> Literal["remote", "hosted"]:
        return "hosted" if player.is_hosted else "remote"

    def get_bot(self, player: Player) -> str | None:
        return player.bot or None

    def get_bot_digest(self, player: Player) -> str | None:
        return player.bot_digest or None


class PlayerWithKeySerializer(PlayerSerializer):
    key = serializers.SerializerMethodField(help_text="Shown this once. Null for a hosted player.")

    def get_key(self, _player: Player) -> str | None:
        secret: str | None = self.context["secret"]
        return secret


class Players(Endpoint):
    query_class = PlayerQuery

    @operation("list_players", returns=PlayerSerializer(many=True), refuses=[Forbidden])
    def get(self, request: Request) -> Response:
        """Every player, by name."""
        players = Player.objects.filter(**self.filters("invitable", "accepts_challenges"))
        players = players.select_related("owner")
        if "online" in self.query:
            players = (players.filter if self.query["online"] else players.exclude)(online_now())
        if "owner" in self.query:
            players = players.filter(owner__username__iexact=self.query["owner"])
        if "mine" in self.query:
            own = Q(owner=self.caller.manager())
            players = players.filter(own if self.query["mine"] else ~own)
        return self.page(PlayerSerializer, players.order_by("name"))

    @operation(
        "create_player",
        body=NewPlayer,
        examples={
            "Remote": {"name": "my-bot"},
            "Hosted": {"name": "deep", "bot": "search", "params": {"simulations": 500}},
            "For uploads": {"name": "ada", "uploads": True},
        },
        returns=PlayerWithKeySerializer,
        status=201,
        refuses=[Forbidden, NameTaken, UploadsOff, NoSandbox],
    )
    def post(self, request: Request) -> Response:
        """Create a player. Its `name`, `bot` and `params` never change."""
        player, secret = create_player(self.caller.manager(), **NewPlayer.read(request.data))
        return self.show(PlayerWithKeySerializer, player, 201, secret=secret)


class PlayerDetail(Endpoint):
    @operation("get_player", returns=PlayerSerializer, refuses=[NotFound])
    def get(self, request: Request, name: str) -> Response:
        """One player."""
        return self.show(PlayerSerializer, get_player(name))

    @operation(
        "update_player",
        body=PlayerChange,
        examples={"Open to invitations": {"invitable": True, "max_matches": 4}},
        returns=PlayerSerializer,
        refuses=[Forbidden, NoConsent, NotFound],
    )
    def patch(self, request: Request, name: str) -> Response:
        """Change one of your players."""
        account, player = self.caller.manager(), get_player(name)
        update_player(account, player, **PlayerChange.read(request.data))
        return self.show(PlayerSerializer, player)


class PlayerKey(Endpoint):
    @operation(
        "replace_player_key",
        body=Input,
        returns=PlayerWithKeySerializer,
        status=201,
        refuses=[Forbidden, NotFound, HostedPlayer],
    )
    def post(self, request: Request, name: str) -> Response:
        """Give one of your remote players a new key. Its old one stops working."""
        Input.read(request.data)
        account, player = self.caller.manager(), get_player(name)
        key = replace_player_key(account, player)
        return self.show(PlayerWithKeySerializer, player, 201, secret=key.secret)
