"""The page that a join link leads to, for a newcomer and for an existing account."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_not_required, login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from players.common.refusals import Refusal
from players.pages.common import Form, account_of, caller_of, error_page
from players.pages.forms import SignUpForm
from players.pages.sessions import sign_in_newcomer
from tournaments.models import Competition
from tournaments.models.member import LONGEST_NAME, LONGEST_STUDENT_ID
from tournaments.pages.competitions.views import competition_or_404
from tournaments.refusals import WrongJoinCode
from tournaments.services.competitions import members
from tournaments.services.competitions.access import find_member, get_member


class JoinForm(Form):
    real_name = forms.CharField(
        required=False,
        max_length=LONGEST_NAME,
        label="Your name",
        help_text="Only the organiser and their staff see it.",
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    student_id = forms.CharField(
        max_length=LONGEST_STUDENT_ID,
        label="Your student id",
        help_text="A number or an email address. Only the organiser and their staff see it.",
    )

    def __init__(self, competition: Competition, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["real_name"].required = competition.ask_student_id
        if not competition.ask_student_id:
            del self.fields["student_id"]


class NewcomerForm(JoinForm, SignUpForm):
    field_order = ["real_name", "student_id", "username"]


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        competition = members.invited_to(code)
    except WrongJoinCode:
        detail = "It is mistyped, or has been replaced. Ask the organiser for the link."
        return error_page(request, 404, "This link does not work", detail)
    account = caller_of(request).account
    # With teams, a newcomer should see how to join one before handing in a bot of their own.
    onward = "competition" if competition.team_size > 1 else "competition-hand-in"
    if find_member(competition, account):
        return redirect(onward, competition.pk)
    form = (JoinForm if account else NewcomerForm)(competition, request.POST or None)
    if form.is_valid():
        with form.refusal_as_errors():
            if account:
                members.join(account, competition.pk, code, **form.cleaned_data)
            else:
                address = request.META["REMOTE_ADDR"]
                key, _ = members.sign_up(**form.cleaned_data, address=address, join_code=code)
                sign_in_newcomer(request, key)
            return redirect(onward, competition.pk)
    context = {"competition": competition, "form": form, "obstacle": _obstacle(competition)}
    return render(request, "competitions/join.html", context)


@never_cache
@login_required
def rename(request: HttpRequest, id: UUID) -> HttpResponse:
    competition, account = competition_or_404(id), account_of(request)
    saved = model_to_dict(get_member(competition, account), members.IDENTITY)
    if (form := JoinForm(competition, request.POST or None, initial=saved)).is_valid():
        with form.refusal_as_errors():
            members.edit(account, id, account.username, **form.cleaned_data)
            return redirect("competition", id)
    return render(request, "competitions/name.html", {"competition": competition, "form": form})


def _obstacle(competition: Competition) -> str | None:
    try:
        members.check_room(competition)
    except Refusal as refusal:
        return refusal.detail
    return None
