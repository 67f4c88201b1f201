from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from players.models import Account, Player
from tournaments.formats.limits import MOST_ENTRANTS
from tournaments.models.tournament import Tournament

LEAST_BOT_SECONDS = 0.05
LEAST_FINAL_MINUTES, MOST_FINAL_MINUTES = 0.1, 30 * 24 * 60
LONGEST_DESCRIPTION = 10_000
MOST_TEAM_SIZE, MOST_BASELINES = 10, 10
BASELINE_MATCHES, MOST_BASELINE_MATCHES = 400, 1000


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

    def run_by(self, account: Account) -> models.QuerySet["Competition"]:
        """Those of which the account is the organiser or on the staff."""
        return self.filter(Q(ladder__organiser=account) | Q(pk__in=account.assisting.values("pk")))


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
    team_size = models.PositiveSmallIntegerField("most members in a team", default=1)
    ask_student_id = models.BooleanField(default=False)
    baselines = models.ManyToManyField(Player, related_name="baseline_in")
    baseline_matches = models.PositiveSmallIntegerField(
        "matches against each baseline", default=BASELINE_MATCHES
    )
    staff = models.ManyToManyField(Account, related_name="assisting")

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

    def is_all_played(self) -> bool:
        """Whether it is over, and has no open extension and no tournament that is not over."""
        if not self.is_over:
            return False
        # The teams are read first, because a team stops waiting when its tournament starts.
        waiting = self.teams.filter(awaits_late_entry=True)
        if self.status == CompetitionStatus.FINISHED and waiting.exists():
            return False
        return not self.tournaments.filter(ended_at=None).exists()

    def is_run_by(self, account: Account | None) -> bool:
        """Whether the account is its organiser or on its staff. Being an admin is not enough."""
        if account is None:
            return False
        return account.pk == self.ladder.organiser_id or self.staff.contains(account)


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
        indexes = [models.Index(fields=["ladder", "second"], name="pair_result_by_second")]
        constraints = [
            models.UniqueConstraint(fields=["ladder", "first", "second"], name="one_pair_result")
        ]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"
