"""Who takes part in a competition, and what they have handed in."""

from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from players.models import Account, Player, Version, VersionStatus
from tournaments.models.competition import Competition, CompetitionStatus, new_join_code

LONGEST_NAME, LONGEST_STUDENT_ID = 200, 254


class TeamQuerySet(models.QuerySet["Team"]):
    def with_versions(self) -> Self:
        """Give each team the attributes that describe its submissions."""
        own = Submission.objects.filter(team=OuterRef("pk"))
        ready = own.filter(status=VersionStatus.READY)
        in_time = ready.exclude(in_time_at=None).order_by("-in_time_at", "-version_id")
        return self.annotate(
            version=Subquery(ready.values("version__number")[:1]),
            ladder_version=Subquery(in_time.values("version__number")[:1]),
            fingerprint=Subquery(in_time.values("version__fingerprint")[:1]),
            latest_status=Subquery(own.values("status")[:1]),
        )


class Team(models.Model):
    """The members who share one bot. A member who works alone is a team of one."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="teams")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="teams")
    code = models.CharField(max_length=16, db_index=True, default=new_join_code)
    closes_at = models.DateTimeField("extension", null=True, help_text="Its own, later deadline.")
    awaits_late_entry = models.BooleanField(
        default=False, help_text="What it hands in during its extension has yet to be played."
    )

    version: int | None
    """The one that counts: that of its latest ready submission."""
    ladder_version: int | None
    """The one that counted at the class's deadline. It plays on the ladder and in the final."""
    fingerprint: str | None
    """Of `ladder_version`."""
    latest_status: str | None

    objects = TeamQuerySet.as_manager()

    def __str__(self) -> str:
        return " and ".join(map(str, self.members.all()))

    @property
    def size(self) -> int:
        """An erased account's placeholder takes no place in it."""
        return self.members.filter(account__is_erased=False).count()

    @property
    def deadline(self) -> datetime | None:
        """The later of the class's deadline and its own."""
        usual = self.competition.closes_at
        return max(usual, self.closes_at) if usual and self.closes_at else usual

    @property
    def is_open(self) -> bool:
        return self.is_open_at(timezone.now())

    def is_open_at(self, moment: datetime) -> bool:
        """Whether the team may hand in at that moment."""
        if self.competition.status == CompetitionStatus.CANCELLED:
            return False
        is_extended = self.closes_at is not None and moment < self.closes_at
        return is_extended or self.competition.is_open_at(moment)


class Member(models.Model):
    competition = models.ForeignKey(
        Competition, models.CASCADE, related_name="members", db_index=False
    )
    account = models.ForeignKey(Account, models.PROTECT, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    real_name = models.CharField("name", max_length=LONGEST_NAME, blank=True)
    student_id = models.CharField(max_length=LONGEST_STUDENT_ID, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["competition", "account"], name="join_once")]

    def __str__(self) -> str:
        return self.account.username


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def undecided(self, time: str = "at") -> Self:
        """Those that are being checked, and could still become the latest ready one by `time`."""
        own = OuterRef(time)
        later = Q(**{f"{time}__gt": own}) | Q(**{time: own}, version__gt=OuterRef("version"))
        ready = Submission.objects.filter(later, team=OuterRef("team"), status=VersionStatus.READY)
        return self.filter(~Exists(ready), status=VersionStatus.CHECKING).exclude(**{time: None})

    def current(self) -> list["Submission"]:
        """Of one team's: the one that counts, and then any that may soon take its place."""
        own = self.filter(version__is_erased=False).select_related("version")
        return [*own.filter(status=VersionStatus.READY)[:1], *own.undecided()[:1]]

    def entered_in(self, competition: Competition) -> Self:
        return self.filter(team__competition=competition)


class Submission(models.Model):
    """A version that a team entered before its deadline."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="submissions", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="submissions")
    first_at = models.DateTimeField()
    at = models.DateTimeField(help_text="When it was handed in, or last gone back to.")
    in_time_at = models.DateTimeField(
        null=True, help_text="The same, but before the class's deadline. Empty if it came later."
    )
    status = models.CharField(
        max_length=10, choices=VersionStatus, help_text="Of its check in this competition."
    )
    report = models.TextField(blank=True, help_text="Empty if only its version has one.")

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        ordering = ["-at", "-version_id"]
        constraints = [models.UniqueConstraint(fields=["team", "version"], name="submit_once")]

    def __str__(self) -> str:
        return str(self.version)

    @property
    def is_late(self) -> bool:
        return self.in_time_at is None
