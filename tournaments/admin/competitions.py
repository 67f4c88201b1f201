from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from players.admin.base import Button
from players.admin.display import admin_url, link_to, settings_in_words
from players.models import Account
from players.pages.common import account_of, site_url
from tournaments.admin.competition_form import CompetitionForm, FinalForm, forecast_in_words
from tournaments.admin.scope import visible_competitions
from tournaments.admin.setups import SetupAdmin
from tournaments.models import Competition, Member
from tournaments.services.competitions import closing, delays, finishing, members, organising
from tournaments.services.competitions.forecast import Forecast
from tournaments.services.competitions.results import final_standings
from tournaments.services.competitions.standings import LadderRow, LadderStandings
from tournaments.standings.shapes import Standing
from tournaments.templatetags.limits import duration_in_words, time_limits


class MemberRow(NamedTuple):
    member: Member
    ladder: LadderRow | None
    has_tried: bool
    final: Standing | None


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
            consequence="Their bot and its results leave the ladder. They keep their account, "
            "and can join again unless you replace the link.",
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
            "Ladder matches": f"{row.ladder.finished_matches:,}",
            "Final": link_to(row.final),
            "Created": row.created_at,
        }

    def detail_context(self, request: HttpRequest, row: Competition) -> dict[str, Any]:
        board = LadderStandings(row)
        lines = {line.player.pk: line for line in board.lines if line.version}
        tried = set(row.submissions.values_list("member", flat=True))
        final = final_standings(row)
        rows = [
            MemberRow(
                m,
                lines.get(m.player_id or 0),
                m.pk in tried,
                final.get(m.player.name) if m.player else None,
            )
            for m in board.members
        ]
        rows.sort(key=lambda each: each.final["rank"] if each.final else len(rows) + len(final))
        context = {
            "is_own": row.ladder.organiser_id == request.user.pk,
            "link": site_url(request) + row.join_path,
            "members": rows,
            "checking": row.submissions.undecided().select_related("version__player"),
            "waiting_for": delays.waiting_for(row),
            "log": row.ladder.log.select_related("actor", "player").order_by("-pk")[:8],
        }
        if lines and not (row.final or row.is_over):
            forecast = Forecast(row, len(lines))
            seconds = forecast.seconds_by_bot(list(lines.values()))
            context |= {
                "forecast": forecast_in_words(forecast),
                "whole_time": duration_in_words(sum(each for each, _ in seconds)),
                "slowest": (seconds[0][1], duration_in_words(seconds[0][0])),
                "unmeasured": sum(not line.entrant.matches for line in lines.values()),
            }
        return context

    def form_view(self, request: HttpRequest, row: Competition | None) -> HttpResponse:
        form = CompetitionForm(request.POST or None, row)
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
