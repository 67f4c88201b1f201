"""The forms for handing in a member's bot, and an organiser's reference bot."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from players.pages.common import (
    PlayerNameField,
    account_action,
    account_of,
    error_page,
    refusal_as_message,
    site_url,
)
from players.services.players import free_name
from tournaments.models import Member
from tournaments.pages.competitions.views import competition_or_404
from tournaments.pages.uploads.hand_in import HandInForm, context_of, starter_for
from tournaments.refusals import NotAMember
from tournaments.services.competitions import handing_in
from tournaments.services.competitions.access import check_staff, find_member


class MembersForm(HandInForm):
    game = None  # type: ignore[assignment]

    def __init__(self, member: Member, *args: Any) -> None:
        super().__init__(*args, initial={"code": starter_for(member.team.player)})
        self.member = member
        player = self.fields["player"]
        if member.team.player:
            player.initial, player.disabled = member.team.player.name, True
            player.widget = forms.HiddenInput()
        else:
            player.label, player.initial = "Name your bot", free_name(member.account)
            player.help_text = "The ladder shows it to anyone, and it cannot be changed."

    def clean_player(self) -> str:
        name: str = self.cleaned_data["player"]
        elsewhere = self.member.account.memberships.filter(team__player__name=name).first()
        if elsewhere and not self.member.team.player:
            raise forms.ValidationError(
                f"{name} is your bot in {elsewhere.competition}. Give this one another name."
            )
        return name


class BaselineForm(HandInForm):
    game = None  # type: ignore[assignment]
    player = PlayerNameField(
        label="Name the baseline",
        help_text="Members see this name. To replace a baseline's code, give its name again.",
    )


@login_required
def hand_in(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, account = competition_or_404(id), account_of(request)
    if not (member := find_member(competition, account)):
        return error_page(request, 403, "You have not joined", NotAMember().detail)
    if not member.team.is_open and request.method != "POST":
        messages.info(request, f"{competition} takes no more bots.")
        return redirect("competition", id)
    form = MembersForm(member, request.POST or None, request.FILES or None)
    if form.is_valid():
        with form.refusal_as_errors():
            handing_in.hand_in(account, competition=id, **form.cleaned_data)
            return redirect("competition", id)
    context = {"competition": competition, "team": member.team, "site": site_url(request)}
    return render(request, "competitions/hand_in.html", context_of(form) | context)


@login_required
def hand_in_baseline(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, account = competition_or_404(id), account_of(request)
    check_staff(account, competition)
    if (form := BaselineForm(request.POST or None, request.FILES or None)).is_valid():
        with form.refusal_as_errors():
            handing_in.hand_in_baseline(account, id, **form.cleaned_data)
            messages.success(request, "The baseline plays as soon as it has passed its check.")
            return redirect("admin:tournaments_competition_change", id)
    context = context_of(form) | {"competition": competition}
    return render(request, "competitions/baseline.html", context)


@account_action
def use_version(request: HttpRequest, id: UUID, number: int) -> HttpResponse:
    with refusal_as_message(request):
        handing_in.use_version(account_of(request), id, number)
        messages.success(request, f"You have gone back to version {number}.")
    return redirect("competition", id)
