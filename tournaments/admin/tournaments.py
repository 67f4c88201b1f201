from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils import timezone

from games.engine.shuffle import seed_hash
from players.admin.base import Button
from players.admin.display import admin_url, settings_in_words
from players.models import Account
from players.pages.common import account_of
from tournaments.admin.forms import (
    EditTournamentForm,
    NewTournamentForm,
    ScheduleForm,
    invitable_names,
)
from tournaments.admin.progress import progress_of
from tournaments.admin.scope import visible_tournaments
from tournaments.admin.setups import SetupAdmin
from tournaments.models import Tournament, TournamentStatus
from tournaments.pages.taking_part import EntrantForm
from tournaments.services import entries, organising
from tournaments.templatetags.limits import time_limits


class TournamentAdmin(SetupAdmin):
    list_display = ("name", "state", "progress", "game", "format", "organiser", "created_at")
    list_filter = ("status", "game", "format", "rated")
    list_select_related = ("organiser",)
    search_fields = ("name", "organiser__username")
    search_help_text = "Tournament or organiser"
    detail_template = "admin/dashboard/tournament.html"
    buttons = (
        Button("start"),
        Button("pause"),
        Button("resume"),
        Button("enter"),
        Button(
            "cancel",
            question="Cancel {0}?",
            consequence="All play stops for good. Finished matches stay, and the seed is revealed.",
            confirm="Cancel the tournament",
        ),
        Button(
            "disqualify",
            route="<slug:player>/",
            question="Take {player} out of {0}?",
            consequence="This disqualifies it for good: it forfeits what it has left, and none of "
            "its matches count.",
            confirm="Take it out",
        ),
    )

    def visible_to(self, account: Account) -> QuerySet[Tournament]:
        return visible_tournaments(account)

    @admin.display(description="Matches", ordering="total_matches")
    def progress(self, tournament: Tournament) -> str:
        return render_to_string("admin/dashboard/meter.html", {"tournament": tournament})

    def facts(self, row: Tournament) -> dict[str, object]:
        return {
            "Organiser": row.organiser,
            "Game": row.get_game_display(),
            **settings_in_words(row.options),
            "Format": row.get_format_display().capitalize(),
            "Challenger": row.challenger,
            "Seats at a table": row.seats,
            "Rotations": row.rotations,
            "Rounds": row.rounds,
            "Deals": row.get_deals_display(),
            "Clock": time_limits(row),
            **settings_in_words({"open_entry": row.open_entry, "rated": row.rated}),
            "Started": row.started_at,
            "Ended": row.ended_at,
            "Seed": row.seed if row.is_over else "Sealed until it is over",
            "Seed hash": seed_hash(row.seed),
        }

    def detail_context(self, request: HttpRequest, row: Tournament) -> dict[str, Any]:
        is_open = row.status == TournamentStatus.OPEN
        standings = {} if is_open else {each["player"]: each for each in row.standings()}
        places = {name: place for place, name in enumerate(standings)}
        ranked = sorted(row.ordered_entries, key=lambda e: places.get(e.player.name, len(places)))
        entered = {entry.player.name for entry in ranked}
        offered = invitable_names(account_of(request)) if is_open else []
        return {
            "progress": progress_of([row], timezone.now())[0],
            "allowed": [act for act, when in organising.ALLOWED_WHEN.items() if row.status in when],
            "removable": []
            if entries.why_results_are_final(row)
            else [entry for entry in ranked if entries.may_disqualify(row, entry)],
            "verdicts": None if is_open else row.state.verdicts(),
            "entries": [(entry, standings.get(entry.player.name)) for entry in ranked],
            "candidates": [name for name, _ in offered if name not in entered],
            "log": row.log.select_related("actor", "member", "player").order_by("-pk")[:8],
        }

    def form_view(self, request: HttpRequest, row: Tournament | None) -> HttpResponse:
        account, data = account_of(request), request.POST or None
        like = self.find(request, request.GET["like"]) if "like" in request.GET else None
        form = EditTournamentForm(row, data) if row else NewTournamentForm(account, data, like)
        if saved := form.save(account):
            done = f"Created {saved}. Start it when everyone is entered."
            messages.success(request, f"Saved {saved}." if row else done)
            return redirect(admin_url(saved))
        return self.form_page(request, "admin/dashboard/tournament_form.html", form, row)

    def size_of(self, request: HttpRequest) -> str:
        entrants = {*request.POST.getlist("entrants"), request.POST.get("challenger", "")} - {""}
        return ScheduleForm(request.POST).size(entrants)

    def consequence_of(self, button: Button, row: Tournament, **parts: str) -> str:
        if button.name == "cancel" and row.is_final:
            return (
                f"This also cancels the competition {row.competition}, which then gets no result. "
                "To stop now with a result, end the final on the competition's page."
            )
        if "player" not in parts or row.started_at:
            return button.consequence
        if successor := entries.next_challenger(row, parts["player"]):
            return f"It is the challenger, so {successor} takes its place. Edit chooses another."
        return "It has not started, so only the entry goes."

    def start(self, request: HttpRequest, tournament: Tournament) -> str:
        return f"Started {organising.start(account_of(request), tournament.pk, timezone.now())}."

    def pause(self, request: HttpRequest, tournament: Tournament) -> str:
        return f"Paused {organising.pause(account_of(request), tournament.pk, timezone.now())}."

    def resume(self, request: HttpRequest, tournament: Tournament) -> str:
        return f"Resumed {organising.resume(account_of(request), tournament.pk, timezone.now())}."

    def cancel(self, request: HttpRequest, tournament: Tournament) -> str:
        organising.cancel(account_of(request), tournament.pk, timezone.now())
        return f"Cancelled {tournament}."

    def enter(self, request: HttpRequest, tournament: Tournament) -> str:
        player = EntrantForm(request.POST).data_or_refusal()["player"]
        entries.enter(account_of(request), tournament.pk, player)
        return f"Entered {player}."

    def disqualify(self, request: HttpRequest, tournament: Tournament, player: str) -> str:
        successor = entries.next_challenger(tournament, player)
        entries.disqualify(account_of(request), tournament.pk, player, timezone.now())
        done = f"{player} is out of {tournament}."
        return f"{done} {successor} is now the challenger." if successor else done
