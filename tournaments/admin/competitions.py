from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse

from players.admin.base import Button
from players.admin.display import admin_url, link_to, settings_in_words
from players.models import Account
from players.pages.common import account_of, site_url
from tournaments.admin.audit import visible_log
from tournaments.admin.competition_form import (
    CompetitionForm,
    CopyForm,
    FinalForm,
    forecast_in_words,
)
from tournaments.admin.members import RosterTable
from tournaments.admin.scope import visible_competitions
from tournaments.admin.setups import SetupAdmin
from tournaments.formats import EVALUATIONS
from tournaments.models import AuditAction, Competition, Submission
from tournaments.services.competitions import (
    baselines,
    closing,
    copying,
    delays,
    deleting,
    finishing,
    members,
    organising,
    similarity,
    staff,
)
from tournaments.services.competitions.access import check_staff
from tournaments.services.competitions.forecast import Forecast
from tournaments.services.competitions.standings import LadderStandings
from tournaments.templatetags.limits import duration_in_words, time_limits


class CompetitionAdmin(SetupAdmin):
    list_display = (
        "ladder__name",
        "state",
        "joined",
        "ladder__game",
        "ladder__organiser",
        "closes_at",
    )
    list_filter = ("status", "ladder__game")
    search_fields = ("ladder__name", "ladder__organiser__username")
    search_help_text = "Competition or organiser"
    detail_template = "admin/dashboard/competition.html"
    buttons = (
        Button(
            "close",
            question="Close {0} now?",
            consequence="Nobody can hand in a bot after this, and the final starts.",
            confirm="Close it and start the final",
        ),
        Button(
            "finish",
            question="End the final of {0} now?",
            consequence="The rounds that are complete decide the result, and the rest is not "
            "played. If no round is complete yet, the final ends after the first one.",
            confirm="End the final",
        ),
        Button("retry"),
        Button("add_staff"),
        Button("remove_staff", route="<str:username>/"),
        Button(
            "delete",
            question="Delete {0}?",
            consequence=deleting.CONSEQUENCE,
            confirm="Delete the competition",
        ),
        Button(
            "cancel",
            question="Cancel {0}?",
            consequence="All play stops permanently, and the competition gets no final result. "
            "The matches so far and the code stay.",
            confirm="Cancel the competition",
        ),
        Button(
            "replace_link",
            question="Replace the link to {0}?",
            consequence="The old link stops working. Those who have joined stay.",
            confirm="Replace the link",
        ),
        Button(
            "remove",
            route="<str:username>/",
            question="Remove {username} from {0}?",
            consequence="Unless they have a teammate, their bot and its results leave the ladder. "
            "They keep their account, and can join again unless you replace the link.",
            confirm="Remove the member",
        ),
    )

    def visible_to(self, account: Account) -> QuerySet[Competition]:
        return visible_competitions(account).annotate(joined=Count("members"))

    @admin.display(description="Members", ordering="joined")
    def joined(self, competition: Any) -> int:
        return int(competition.joined)

    def facts(self, row: Competition) -> dict[str, object]:
        return {
            "Status": self.state(row),
            "Organiser": row.ladder.organiser,
            "Deadline": row.closes_at or "None",
            "Game": row.ladder.get_game_display(),
            **settings_in_words(row.ladder.options),
            "Seats at a table": row.ladder.seats,
            "Time for a bot": time_limits(row.ladder),
            "Time for the final": duration_in_words(row.final_limit)
            if row.final_limit
            else "No limit",
            "Most members": row.max_members,
            "Teams": f"Up to {row.team_size} members" if row.team_size > 1 else None,
            "Student ids": "Required" if row.ask_student_id else None,
            "Ladder matches": f"{row.ladder.finished_matches:,}",
            "Final": link_to(row.final),
            "Created": row.created_at,
        }

    def detail_context(self, request: HttpRequest, row: Competition) -> dict[str, Any]:
        is_all_played = row.is_all_played()  # before the results, as refresh.js needs
        account, board = account_of(request), LadderStandings(row)
        is_staff = row.is_run_by(account)
        evaluations = row.tournaments.filter(format__in=EVALUATIONS)
        in_its_final = Q(tournament=row.final_id) & ~Q(action=AuditAction.CREATE)
        log = visible_log(account).filter(Q(tournament=row.pk) | in_its_final)
        undecided = Submission.objects.entered_in(row).undecided()
        return _forecast_of(board) | {
            "is_all_played": is_all_played,
            "is_staff": is_staff,
            "is_organiser": account == row.ladder.organiser,
            "may_delete": row.is_over and deleting.may_delete(account, row),
            "link": site_url(request) + row.join_path,
            "roster": RosterTable(board, request.GET.get("state", ""), with_flags=is_staff),
            "baselines": [(each, baselines.can_play(row, each)) for each in board.baselines],
            "evaluations": evaluations.select_related("late_team__player").order_by("created_at"),
            "staff": row.staff.order_by("username"),
            "checking": undecided.select_related("version__player"),
            "waiting_for": delays.waiting_for(row),
            "log": log.order_by("-pk")[:8],
        }

    def get_urls(self) -> list[URLPattern]:
        pages = {"copy": self._copy_view, "similarity": self._similarity_view}
        return [*(self.row_url(*page) for page in pages.items()), *super().get_urls()]

    def url_after_button(self, row: Competition) -> str:
        is_gone = not Competition.objects.filter(pk=row.pk).exists()
        return reverse("admin:tournaments_competition_changelist") if is_gone else admin_url(row)

    def form_view(self, request: HttpRequest, row: Competition | None) -> HttpResponse:
        form = CompetitionForm(account_of(request), request.POST or None, row)
        if saved := form.save(account_of(request)):
            done = f"Saved {saved}." if row else f"Created {saved}. Share its link."
            messages.success(request, done)
            return redirect(admin_url(saved))
        return self.form_page(request, "admin/dashboard/competition_form.html", form, row)

    def size_of(self, request: HttpRequest) -> str:
        return FinalForm(request.POST).size()

    def close(self, request: HttpRequest, competition: Competition) -> str:
        return f"Closed {closing.close(account_of(request), competition.pk)}."

    def finish(self, request: HttpRequest, competition: Competition) -> str:
        if finishing.finish(account_of(request), competition.pk).is_over:
            return "The final has ended."
        return "The final ends when its first round is complete. If it is paused, resume it."

    def retry(self, request: HttpRequest, competition: Competition) -> str:
        delays.retry(account_of(request), competition.pk)
        return "The workers are trying again."

    def cancel(self, request: HttpRequest, competition: Competition) -> str:
        return f"Cancelled {organising.cancel(account_of(request), competition.pk)}."

    def replace_link(self, request: HttpRequest, competition: Competition) -> str:
        organising.replace_join_code(account_of(request), competition.pk)
        return "Replaced the link."

    def remove(self, request: HttpRequest, competition: Competition, username: str) -> str:
        members.remove(account_of(request), competition.pk, username)
        return f"Removed {username}."

    def add_staff(self, request: HttpRequest, competition: Competition) -> str:
        username = request.POST.get("username", "").strip()
        return f"Added {staff.add(account_of(request), competition.pk, username)} to the staff."

    def remove_staff(self, request: HttpRequest, competition: Competition, username: str) -> str:
        staff.remove(account_of(request), competition.pk, username)
        return f"Removed {username} from the staff."

    def delete(self, request: HttpRequest, competition: Competition) -> str:
        deleting.delete(account_of(request), competition.pk)
        return "Deleted the competition. Its matches and code are being removed."

    def _copy_view(self, request: HttpRequest, row: Competition) -> HttpResponse:
        check_staff(account := account_of(request), row)
        if (form := CopyForm(request.POST or None, initial={"name": str(row)})).is_valid():
            with form.refusal_as_errors():
                new = copying.copy(account, row.pk, **form.cleaned_data)
                messages.success(request, f"Created {new}.")
                return redirect(admin_url(new))
        template = "admin/dashboard/competition_copy.html"
        return self.page(request, template, title=f"Copy {row}", form=form, original=row)

    def _similarity_view(self, request: HttpRequest, row: Competition) -> HttpResponse:
        check_staff(account_of(request), row)
        return self.page(
            request,
            "admin/dashboard/similarity.html",
            title=f"Similar bots in {row}",
            original=row,
            similarities=similarity.similarities(LadderStandings(row)),
            threshold=similarity.SUSPICIOUS_AGREEMENT,
        )


def _forecast_of(board: LadderStandings) -> dict[str, Any]:
    competition, lines = board.competition, [line for line in board.lines if line.team]
    if not lines or competition.final or competition.is_over or not competition.ladder.has_rules:
        return {}
    forecast = Forecast(competition, len(lines), len(board.baselines))
    seconds = forecast.seconds_by_bot(lines)
    return {
        "forecast": forecast_in_words(forecast),
        "whole_time": duration_in_words(sum(each for each, _ in seconds)),
        "slowest": (seconds[0][1], duration_in_words(seconds[0][0])),
        "unmeasured": sum(not line.entrant.matches for line in lines),
    }
