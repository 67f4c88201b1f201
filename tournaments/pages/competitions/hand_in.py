"""A member's form for handing in a bot."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from games.pages.hand_in import HandInForm, context_of, starter_for
from players.pages.common import account_of, error_page, site_url
from tournaments.models import Member
from tournaments.pages.competitions.views import competition_or_404
from tournaments.refusals import NotAMember
from tournaments.services.competitions import members
from tournaments.services.competitions.access import find_member


class MembersForm(HandInForm):
    game = None  # type: ignore[assignment]

    def __init__(self, member: Member, *args: Any) -> None:
        super().__init__(*args, initial={"code": starter_for(member.player)})
        player = self.fields["player"]
        if member.player:
            player.initial, player.disabled = member.player.name, True
            player.widget = forms.HiddenInput()
        else:
            player.label, player.initial = "Name your bot", slugify(str(member))[:40]
            player.help_text = "The leaderboard shows it to anyone, and it cannot be changed."


@login_required
def hand_in(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, account = competition_or_404(id), account_of(request)
    if not (member := find_member(competition, account)):
        return error_page(request, 403, "You have not joined", NotAMember().detail)
    if not competition.is_open and request.method != "POST":
        messages.info(request, f"{competition} takes no more bots.")
        return redirect("competition", id)
    form = MembersForm(member, request.POST or None, request.FILES or None)
    if form.is_valid():
        with form.refusal_as_errors():
            members.hand_in(account, competition, **form.cleaned_data)
            return redirect("competition", id)
    context = {"competition": competition, "member": member, "site": site_url(request)}
    return render(request, "competitions/hand_in.html", context_of(form) | context)
