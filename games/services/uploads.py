"""Storing a version of a player's code, and reading it back."""

from typing import NamedTuple

from django.conf import settings
from django.core.files import File
from django.db.models import Exists, OuterRef, QuerySet, Subquery, Sum

from games.bots.bot import BadBot
from games.bots.process.uploads import Digests, digests_of
from games.refusals import TakesNoUploads
from games.services import sandboxes
from players.common.refusals import BodyTooLarge, Invalid, LimitReached, NotFound
from players.common.statements import lock_rows
from players.models import Account, Player, Source, Version, VersionStatus
from players.services.limits import upload_rate
from players.services.players import check_owner

ERASED = "Its code was erased."


class ValidatedUpload(NamedTuple):
    name: str
    content: bytes
    digests: Digests


def most_bytes() -> int:
    return int(settings.LIMITS["UPLOAD_MB"]) << 20


def too_large() -> BodyTooLarge:
    return BodyTooLarge(f"An upload may have {settings.LIMITS['UPLOAD_MB']:,} MB at most.")


def get_version(player: Player, number: int) -> Version:
    if version := player.versions.filter(number=number).first():
        return version
    raise NotFound(f"{player} has no version {number}.")


def source_of(version: Version) -> bytes:
    if version.is_erased:
        raise NotFound(f"The code of {version} was erased.")
    return bytes(version.source.content)


def as_upload(version: Version) -> ValidatedUpload:
    """A stored version, as `store` takes it to make a copy."""
    digests = Digests(version.digest, version.fingerprint)
    return ValidatedUpload(version.file_name, source_of(version), digests)


def check_may_upload(by: Account, player: Player) -> None:
    check_owner(by, player)
    if not player.takes_uploads:
        raise TakesNoUploads(f"{player} was not created to take uploads. Make a new player.")


def validate(by: Account, file: "File[bytes]") -> ValidatedUpload:
    """Look into the file, under no lock. One that is then refused counts towards the rate too."""
    sandboxes.check_uploads_are_taken()
    if file.size > most_bytes():
        raise too_large()
    upload_rate(by).spend()
    name, content = str(file.name), file.read()
    try:
        return ValidatedUpload(name, content, digests_of(name, content))
    except BadBot as error:
        raise Invalid({"file": [str(error)]}) from None


def store(by: Account, player: Player, file: ValidatedUpload, **details: object) -> Version:
    """Add a version to a locked player. `details` are more of the version's fields."""
    lock_rows(Account.objects.filter(pk=by.pk))
    _check_storage(by, len(file.content))
    version = player.versions.create(
        number=player.versions.count() + 1,
        author=by,
        file_name=file.name,
        size=len(file.content),
        digest=file.digests.digest,
        fingerprint=file.digests.fingerprint,
        **details,
    )
    Source.objects.create(version=version, content=file.content)
    return version


def erase(versions: QuerySet[Version]) -> None:
    """Keep only the numbers and fingerprints of locked players' versions, as results name them.

    The caller must have the `Source` rows deleted, which takes too long for its transaction.
    """
    blank = {"file_name": "", "digest": "", "note": "", "size": 0, "games_played": []}
    versions.update(is_erased=True, status=VersionStatus.FAILED, report=ERASED, **blank)
    own = Version.objects.filter(player=OuterRef("pk"))
    lost_theirs = Exists(own.filter(number=OuterRef("version"), is_erased=True))
    latest = own.filter(status=VersionStatus.READY).order_by("-number").values("number")[:1]
    players = Player.objects.filter(lost_theirs, pk__in=versions.values("player"))
    players.update(version=Subquery(latest))


def _check_storage(account: Account, more: int) -> None:
    stored = Version.objects.filter(author=account).aggregate(all=Sum("size", default=0))
    if stored["all"] + more > (most := settings.LIMITS["STORAGE_MB"]) << 20:
        raise LimitReached(
            f"An account's uploads may take {most:,} MB in all, "
            f"and yours take {stored['all'] / (1 << 20):,.1f} MB."
        )
