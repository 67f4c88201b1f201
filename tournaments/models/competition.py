from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from players.models import Account, Player, Version, VersionStatus
from tournaments.formats.limits import MOST_ENTRANTS
from tournaments.models.tournament import Tournament

LEAST_BOT_SECONDS = 0.05
LEAST_FINAL_MINUTES, MOST_FINAL_MINUTES = 0.1, 30 * 24 * 60
LONGEST_DESCRIPTION = 10_000


class CompetitionStatus(models.TextChoices):
    OPEN = "open"
    FINAL = "final"
    FINISHED = "finished"
    CANCELLED = "cancelled"


def new_join_code() -> str:
    """Without the characters that look alike, as it may be copied from a slide."""
    return get_random_string(16, "abcdefghjkmnpqrstuvwxyz23456789")


class CompetitionManager(models.Manager["Competition"]):
    def get_queryset(self) -> models.QuerySet["Competition"]:
        return super().get_queryset().select_related("ladder__organiser")


class Competition(models.Model):
    """Members hand in bots, a ladder rates those until the deadline, and a final ranks them."""

    ladder = models.OneToOneField(
        Tournament,
        models.PROTECT,
        primary_key=True,
        related_name="+",
        help_text="It has the same id, and holds the name, the rules, the log and the matches.",
    )
    description = models.TextField(blank=True)
    max_members = models.PositiveSmallIntegerField("most members", default=MOST_ENTRANTS)
    closes_at = models.DateTimeField("deadline", null=True)
    final_rotations = models.PositiveIntegerField("rotations in the final", null=True)
    final_minutes = models.FloatField("minutes for the final", null=True)
    join_code = models.CharField(max_length=16, unique=True, default=new_join_code)

    status = models.CharField(
        max_length=10, choices=CompetitionStatus, default=CompetitionStatus.OPEN, db_index=True
    )
    final = models.OneToOneField(Tournament, models.PROTECT, null=True, related_name="competition")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(null=True)

    objects = CompetitionManager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~Q(status="open") | Q(final=None), name="no_final_while_open"
            )
        ]

    def __str__(self) -> str:
        return self.ladder.name

    @property
    def join_path(self) -> str:
        return reverse("join-competition", args=[self.join_code])

    @property
    def final_limit(self) -> timedelta | None:
        return timedelta(minutes=self.final_minutes) if self.final_minutes else None

    @property
    def is_over(self) -> bool:
        return self.status in (CompetitionStatus.FINISHED, CompetitionStatus.CANCELLED)

    @property
    def is_open(self) -> bool:
        return self.is_open_at(timezone.now())

    def is_open_at(self, moment: datetime) -> bool:
        """The deadline holds from its very moment, though a worker changes the status later."""
        in_time = self.closes_at is None or moment < self.closes_at
        return self.status == CompetitionStatus.OPEN and in_time

    @property
    def submissions(self) -> "SubmissionQuerySet":
        return Submission.objects.filter(member__competition=self)


class MemberQuerySet(models.QuerySet["Member"]):
    def with_versions(self) -> Self:
        """Give each its `version` and `fingerprint`."""
        ready = Submission.objects.filter(member=OuterRef("pk"), status=VersionStatus.READY)
        return self.annotate(
            version=Subquery(ready.values("version__number")[:1]),
            fingerprint=Subquery(ready.values("version__fingerprint")[:1]),
        )


class Member(models.Model):
    competition = models.ForeignKey(
        Competition, models.CASCADE, related_name="members", db_index=False
    )
    account = models.ForeignKey(Account, models.PROTECT, related_name="memberships")
    real_name = models.CharField(max_length=200, blank=True, help_text="For the organiser alone.")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="memberships")
    joined_at = models.DateTimeField(default=timezone.now)

    version: int | None
    """The one that counts: that of its latest ready submission."""
    fingerprint: str | None

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["competition", "account"], name="join_once")]

    def __str__(self) -> str:
        return self.account.username


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def undecided(self) -> Self:
        """Those that are being checked, and could still come to count."""
        later = Q(at__gt=OuterRef("at")) | Q(at=OuterRef("at"), version__gt=OuterRef("version"))
        ready = Submission.objects.filter(
            later, member=OuterRef("member"), status=VersionStatus.READY
        )
        return self.filter(~Exists(ready), status=VersionStatus.CHECKING)


class Submission(models.Model):
    """A version that was entered before the deadline."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="submissions", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="submissions")
    first_at = models.DateTimeField()
    at = models.DateTimeField(help_text="When it was handed in, or last gone back to.")
    status = models.CharField(
        max_length=10, choices=VersionStatus, help_text="Of its check in this competition."
    )
    report = models.TextField(blank=True, help_text="Empty if only its version has one.")

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        ordering = ["-at", "-version_id"]
        constraints = [models.UniqueConstraint(fields=["member", "version"], name="submit_once")]

    def __str__(self) -> str:
        return str(self.version)


class PairResult(models.Model):
    """How often one of a ladder's entrants finished ahead of, level with and behind a later one."""

    ladder = models.ForeignKey(
        Tournament, models.CASCADE, related_name="pair_results", db_index=False
    )
    first = models.PositiveIntegerField()
    second = models.PositiveIntegerField()
    ahead = models.PositiveIntegerField(default=0)
    level = models.PositiveIntegerField(default=0)
    behind = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["ladder", "second"], name="rivalry_by_second")]
        constraints = [
            models.UniqueConstraint(fields=["ladder", "first", "second"], name="one_rivalry")
        ]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"
