"""A competition's members in the dashboard: their table, and a page for each."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from players.admin.base import Button, ServiceAdmin
from players.admin.display import admin_url, link_to
from players.models import Account
from players.pages.common import Form, account_of, site_url
from tournaments.admin.audit import visible_log
from tournaments.admin.competition_form import DeadlineField, to_the_minute
from tournaments.models import Competition, Member
from tournaments.models.member import LONGEST_NAME, LONGEST_STUDENT_ID
from tournaments.services.competitions import members, similarity, staff
from tournaments.services.competitions.access import with_teams
from tournaments.services.competitions.member_report import MemberReport
from tournaments.services.competitions.roster import BotState, RosterRow, best_first, roster_of
from tournaments.services.competitions.standings import LadderStandings


@dataclass
class RosterTable:
    board: LadderStandings
    state: str
    """If it is a `BotState`, only the members whose bot is in that state are listed."""
    with_flags: bool

    @cached_property
    def everyone(self) -> list[RosterRow]:
        rows = roster_of(self.board)
        return best_first(rows) if self.board.competition.final else rows

    @property
    def rows(self) -> list[RosterRow]:
        is_narrowed = self.state in BotState.values
        return [row for row in self.everyone if not is_narrowed or row.state == self.state]

    @property
    def totals(self) -> list[tuple[BotState, int]]:
        counts = Counter(row.state for row in self.everyone)
        return [(state, counts[state]) for state in BotState]

    @property
    def duplicates(self) -> list[Member]:
        return [row.member for row in self.everyone if row.has_duplicate_id]

    @cached_property
    def flagged(self) -> set[str]:
        """The players that play very much like another."""
        found = similarity.similarities(self.board) if self.with_flags else []
        return {each.player for each in found if each.is_flagged}


class MemberForm(Form):
    real_name = forms.CharField(required=False, max_length=LONGEST_NAME)
    student_id = forms.CharField(required=False, max_length=LONGEST_STUDENT_ID)
    closes_at = DeadlineField(
        label="Extension until",
        help_text="It applies to the whole team. A version that comes after the competition's "
        "deadline is played when the extension ends. To end the extension now, empty this field.",
    )

    def __init__(self, member: Member, data: Any = None) -> None:
        saved = {name: getattr(member, name) for name in members.IDENTITY}
        super().__init__(data, initial=saved | {"closes_at": to_the_minute(member.team.closes_at)})
        self.remember_initial()


class MemberAdmin(ServiceAdmin):
    """Only for a competition's own organiser and staff, as it shows real names and reports."""

    for_organisers = True
    list_display = ("account", "real_name", "student_id", "competition", "joined_at")
    search_fields = ("account__username", "real_name", "student_id")
    search_help_text = "Username, name or student id"
    detail_template = "admin/dashboard/member.html"
    buttons = (Button("password_link"),)

    def visible_to(self, account: Account) -> QuerySet[Member]:
        own = Member.objects.filter(competition__in=Competition.objects.run_by(account))
        return with_teams(own.select_related("competition__ladder"))

    def facts(self, row: Member) -> dict[str, object]:
        return {"Competition": link_to(row.competition), "Joined": row.joined_at}

    def detail_context(self, request: HttpRequest, row: Member) -> dict[str, Any]:
        account, competition = account_of(request), row.competition
        log = visible_log(account).filter(tournament=competition.pk, member=row.account)
        return {
            "competition": competition,
            "report": MemberReport(LadderStandings(competition), row),
            "form": MemberForm(row),
            "why_no_link": staff.why_no_password_link(account, competition, row.account),
            "log": log.order_by("-pk")[:8],
        }

    def get_urls(self) -> list[URLPattern]:
        return [self.row_url("edit", self._edit_view), *super().get_urls()]

    def password_link(self, request: HttpRequest, member: Member) -> HttpResponse:
        path = staff.password_path(account_of(request), member.competition_id, str(member))
        response = self.page(
            request,
            "admin/dashboard/password_link.html",
            title=f"A password link for {member}",
            original=member,
            link=site_url(request) + path,
        )
        response.shows_a_secret = True  # type: ignore[attr-defined]
        return response

    def _edit_view(self, request: HttpRequest, member: Member) -> HttpResponse:
        if (form := MemberForm(member, request.POST or None)).is_valid():
            with form.refusal_as_errors():
                by, changes = account_of(request), form.changes()
                members.edit(by, member.competition_id, str(member), **changes)
                messages.success(request, f"Saved {member}.")
                return redirect(admin_url(member))
        return self.detail_page(request, member, form=form)
