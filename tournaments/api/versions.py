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

from games.api.inputs import GameName
from games.refusals import TakesNoUploads
from games.services import uploads
from players.api.endpoint import Download, Endpoint
from players.common.api.inputs import Id, Input, Text
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, LimitReached, NotFound
from players.models import Version, VersionStatus
from players.refusals import NoSandbox, UploadsOff
from players.services.players import get_player
from tournaments.refusals import AlreadyEntered, NotAMember, WrongStatus
from tournaments.services.competitions import handing_in
from tournaments.services.competitions.placements import Placements

BYTES = "application/octet-stream"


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
    report = serializers.SerializerMethodField(help_text="Of its check. Null but for its owner.")
    file_name = serializers.SerializerMethodField(help_text="Null but for its owner.")
    counts_in = serializers.SerializerMethodField(
        help_text="The competitions in which it is entered. Null but for its owner."
    )
    placements = serializers.SerializerMethodField(
        help_text="Whether it counts in each of your competitions. Null but for its owner."
    )
    created_at = serializers.DateTimeField()

    _found: Placements | None = None

    def get_report(self, version: Version) -> str | None:
        return version.report if self._is_own(version) else None

    def get_file_name(self, version: Version) -> str | None:
        return version.file_name if self._is_own(version) else None

    def get_counts_in(self, version: Version) -> list[UUID] | None:
        return self._placements(version).entered_in(version) if self._is_own(version) else None

    @extend_schema_field(PlacementSerializer(many=True, allow_null=True))
    def get_placements(self, version: Version) -> Any:
        if not self._is_own(version):
            return None
        return PlacementSerializer(self._placements(version).of(version), many=True).data

    def _is_own(self, version: Version) -> bool:
        return bool(self.context["caller"].owns(version.player))

    def _placements(self, version: Version) -> Placements:
        """One for a whole page, whose versions are all of one player."""
        self._found = self._found or Placements(version.player)
        return self._found


class Versions(Endpoint):
    query_class = PageQuery
    parser_classes = [MultiPartParser]

    @operation("list_versions", returns=VersionSerializer(many=True), refuses=[NotFound])
    def get(self, request: Request, name: str) -> Response:
        """A player's uploads, newest first."""
        return self.page(VersionSerializer, get_player(name).versions.order_by("-number"))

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
        uploads.check_may_upload(account, player)
        version = handing_in.hand_in(account, player.name, **NewVersion.read(request.data))
        return self.show(VersionSerializer, version, 201)


class VersionDetail(Endpoint):
    @operation("get_version", returns=VersionSerializer, refuses=[NotFound])
    def get(self, request: Request, name: str, number: int) -> Response:
        """One upload, and how its check went."""
        return self.show(VersionSerializer, uploads.get_version(get_player(name), number))


class VersionSource(Download):
    public_methods = ()

    @operation(
        "get_source",
        returns=OpenApiTypes.BINARY,
        media_types=[BYTES],
        refuses=[Forbidden, NotFound],
    )
    def get(self, request: Request, name: str, number: int) -> HttpResponse:
        """The file as it was uploaded, for its owner and its competition's organiser."""
        version = uploads.get_version(get_player(name), number)
        content = uploads.source_of(self.caller.manager(), version)
        return HttpResponse(content, BYTES, headers=self.saved_as(version.file_name))
