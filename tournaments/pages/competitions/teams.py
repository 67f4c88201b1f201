"""The pages on which a member joins a team, or leaves one."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from players.pages.common import (
    Form,
    account_of,
    ask_first,
    confirmed_action,
    is_confirmed,
    refusal_as_message,
)
from tournaments.pages.competitions.views import competition_or_404
from tournaments.services.competitions import teams
from tournaments.services.competitions.access import get_member

LEAVING = "The team keeps its code, and you start again with no bot and no extension."


class TeamForm(Form):
    team_code = forms.CharField(
        max_length=100,
        label="Your teammate's team code",
        help_text="They find it on the competition's page.",
        widget=forms.TextInput({"autocapitalize": "off", "autocomplete": "off"}),
    )


@never_cache
@login_required
def join(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, account = competition_or_404(id), account_of(request)
    team = get_member(competition, account).team
    if (form := TeamForm(request.POST or None)).is_valid():
        with form.refusal_as_errors():
            joined = teams.join(account, id, **form.cleaned_data).team
            messages.success(request, f"Your team is now {joined}.")
            return redirect("competition", id)
    context = {"competition": competition, "team": team, "form": form}
    return render(request, "competitions/join_team.html", context)


@confirmed_action
def leave(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, account = competition_or_404(id), account_of(request)
    get_member(competition, account)
    if not is_confirmed(request, LEAVING):
        back = reverse("competition", args=[id])
        return ask_first(request, "Leave your team?", LEAVING, "Leave the team", back)
    with refusal_as_message(request):
        teams.leave(account, id)
        messages.success(request, "You now work alone.")
    return redirect("competition", id)
