"""A player's uploads."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.games import BYTES
from games.api.inputs import GameName
from games.refusals import BotChanged, TakesNoUploads
from games.services import uploads
from players.api.endpoint import Download, Endpoint
from players.api.inputs import PlayerName
from players.common.api.inputs import Id, Input, Text
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, LimitReached, NotFound
from players.models import Player, Version, VersionStatus
from players.refusals import NameTaken, NoSandbox, UploadsOff
from players.services.players import get_player
from tournaments.refusals import AlreadyEntered, NotAMember, WrongStatus
from tournaments.services.competitions import handing_in
from tournaments.services.competitions.access import readable_versions
from tournaments.services.competitions.placements import Placements

PRIVATE = "Null unless you may read its code."


@extend_schema_field(OpenApiTypes.BINARY)
class BotFileField(serializers.FileField):
    pass


class NewVersion(Input):
    file = BotFileField(help_text="A bot's file or zip. Its name's extension says what it is.")
    note = Text(required=False, allow_blank=True, max_length=200, help_text="Anyone can read it.")
    game = GameName(required=False, help_text="The game to check it in. Without one, each.")
    competition = Id(
        required=False,
        help_text="Enter it in this one only. Without one it is entered wherever its player is.",
    )


class PlacementSerializer(serializers.Serializer[Any]):
    competition = serializers.UUIDField(source="competition.pk")
    counts = serializers.BooleanField(help_text="It is the version that plays for you there.")
    explanation = serializers.CharField(help_text="The same in a sentence, with the reason.")


class VersionSerializer(serializers.Serializer[Version]):
    number = serializers.IntegerField()
    status = serializers.ChoiceField(VersionStatus.choices)
    digest = serializers.CharField(help_text="The SHA-256 of its file, or of its zip's files.")
    note = serializers.CharField()
    report = serializers.CharField(allow_null=True, help_text=f"Of its check. {PRIVATE}")
    file_name = serializers.CharField(allow_null=True, help_text=PRIVATE)
    counts_in = serializers.SerializerMethodField(
        help_text=f"The competitions in which it is entered. {PRIVATE}"
    )
    placements = serializers.SerializerMethodField(
        help_text=f"Whether it counts in each of your competitions. {PRIVATE}"
    )
    created_at = serializers.DateTimeField()

    def get_counts_in(self, version: Version) -> list[UUID] | None:
        placements: Placements | None = self.context["placements"]
        return placements.entered_in(version) if placements else None

    @extend_schema_field(PlacementSerializer(many=True, allow_null=True))
    def get_placements(self, version: Version) -> Any:
        placements: Placements | None = self.context["placements"]
        return PlacementSerializer(placements.of(version), many=True).data if placements else None

    def to_representation(self, version: Version) -> dict[str, Any]:
        shown, placements = super().to_representation(version), self.context["placements"]
        if placements and version.pk in placements.readable:
            return shown
        return shown | dict.fromkeys(["report", "file_name", "counts_in", "placements"])


class VersionEndpoint(Endpoint):
    def placements(self, player: Player) -> Placements | None:
        account = None if self.caller.player else self.caller.account
        return Placements(account, player) if account else None


class Versions(VersionEndpoint):
    query_class = PageQuery
    parser_classes = [MultiPartParser]

    @operation("list_versions", returns=VersionSerializer(many=True), refuses=[NotFound])
    def get(self, request: Request, name: str) -> Response:
        """A player's uploads, newest first."""
        newest_first = (player := get_player(name)).versions.order_by("-number")
        return self.page(VersionSerializer, newest_first, placements=self.placements(player))

    @operation(
        "upload_version",
        body=NewVersion,
        returns=VersionSerializer,
        status=201,
        refuses=[
            Forbidden,
            UploadsOff,
            NotFound,
            NoSandbox,
            TakesNoUploads,
            LimitReached,
            NotAMember,
            WrongStatus,
            AlreadyEntered,
        ],
    )
    def post(self, request: Request, name: str) -> Response:
        """Upload your player's code. It plays a few matches, and becomes active if they go well."""
        account, player = self.caller.manager(), get_player(name)
        handing_in.check_may_upload(account, player)
        version = handing_in.hand_in(account, player.name, **NewVersion.read(request.data))
        return self.show(VersionSerializer, version, 201, placements=self.placements(player))


class NewBaseline(Input):
    player = PlayerName(help_text="A new name, or that of a baseline whose code it replaces.")
    file = BotFileField(help_text="A bot's file or zip. Its name's extension says what it is.")
    note = Text(required=False, allow_blank=True, max_length=200, help_text="Anyone can read it.")


class Baselines(VersionEndpoint):
    parser_classes = [MultiPartParser]

    @operation(
        "upload_baseline",
        body=NewBaseline,
        returns=VersionSerializer,
        status=201,
        refuses=[
            *(Forbidden, UploadsOff, NotFound, NoSandbox, WrongStatus),
            *(NameTaken, TakesNoUploads, BotChanged, LimitReached),
        ],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """For its organiser and staff: upload a reference bot, and make it a baseline."""
        by, fields = self.caller.manager(), NewBaseline.read(request.data)
        version = handing_in.hand_in_baseline(by, id, **fields)
        placements = self.placements(version.player)
        return self.show(VersionSerializer, version, 201, placements=placements)


class VersionDetail(VersionEndpoint):
    @operation("get_version", returns=VersionSerializer, refuses=[NotFound])
    def get(self, request: Request, name: str, number: int) -> Response:
        """One upload, and how its check went."""
        version = uploads.get_version(player := get_player(name), number)
        return self.show(VersionSerializer, version, placements=self.placements(player))


class VersionSource(Download):
    public_methods = ()

    @operation(
        "get_source",
        returns=OpenApiTypes.BINARY,
        media_types=[BYTES],
        refuses=[Forbidden, NotFound],
    )
    def get(self, request: Request, name: str, number: int) -> HttpResponse:
        """The file as it was uploaded: for its team, and its competition's organiser and staff."""
        version = uploads.get_version(player := get_player(name), number)
        if not readable_versions(self.caller.manager(), player).filter(pk=version.pk).exists():
            raise Forbidden(
                f"Only the owner of {player} can read this, and the teammates, organiser and "
                "staff in a competition in which this version was entered."
            )
        content = uploads.source_of(version)
        return HttpResponse(content, BYTES, headers=self.saved_as(version.file_name))
