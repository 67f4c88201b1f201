"""A player's uploads."""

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
from players.common.api.inputs import Input, Text
from players.common.api.pagination import PageQuery
from players.common.api.schema import operation
from players.common.refusals import Forbidden, LimitReached, NotFound
from players.models import Version, VersionStatus
from players.refusals import NoSandbox, UploadsOff
from players.services.players import get_player

BYTES = "application/octet-stream"


@extend_schema_field(OpenApiTypes.BINARY)
class BotFileField(serializers.FileField):
    pass


class NewVersion(Input):
    file = BotFileField(help_text="A bot's file or zip. Its name's extension says what it is.")
    note = Text(required=False, allow_blank=True, max_length=200, help_text="Anyone can read it.")
    game = GameName(required=False, help_text="The game to check it in. Without one, each.")


class VersionSerializer(serializers.Serializer[Version]):
    number = serializers.IntegerField()
    status = serializers.ChoiceField(VersionStatus.choices)
    digest = serializers.CharField(help_text="The SHA-256 of its file, or of its zip's files.")
    note = serializers.CharField()
    report = serializers.SerializerMethodField(help_text="Of its check. Null but for its owner.")
    created_at = serializers.DateTimeField()

    def get_report(self, version: Version) -> str | None:
        return uploads.report_for(self.context["caller"], version)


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
        refuses=[Forbidden, UploadsOff, NotFound, NoSandbox, TakesNoUploads, LimitReached],
    )
    def post(self, request: Request, name: str) -> Response:
        """Upload your player's code. It plays a few matches, and becomes active if they go well."""
        account, player = self.caller.manager(), get_player(name)
        version = uploads.upload(account, player, **NewVersion.read(request.data))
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
