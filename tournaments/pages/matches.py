"""Lists of matches, and the form that narrows them. A tournament is one of its choices."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.models.match import MatchQuerySet, SeatOutcome
from games.pages.listing import newest_matches, page_of
from games.rules import game_choices
from players.models import Player
from players.pages.common import Form, PlayerNameField
from tournaments.models import Tournament

TOURNAMENTS_OFFERED = 50
TABLE_ROTATIONS = 1000
"""How many of a table's rotations are listed. Their matches' ids must fit in one query."""
SET_BY_LINKS = ("version", "round", "table")
"""Filters that the form shows only if the address has them, as few readers would type them."""


class OptionalNumber(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(required=False, min_value=1, max_value=10**9)


class MatchFilter(Form):
    player = PlayerNameField(required=False)
    version = OptionalNumber()
    opponent = PlayerNameField(required=False)
    outcome = forms.ChoiceField(required=False, choices=[("", "Any"), *SeatOutcome.choices])
    game = forms.ChoiceField(required=False, choices=lambda: [("", "Any"), *game_choices()])
    tournament = forms.ModelChoiceField(Tournament.with_ladders.all(), required=False)
    round = OptionalNumber()
    table = OptionalNumber()

    def __init__(self, *args: Any) -> None:
        """Any tournament may be asked for, but only that one and the newest are offered."""
        super().__init__(*args)
        self.full_clean()
        asked = self.cleaned_data.get("tournament")
        newest = Tournament.with_ladders.order_by("-created_at")[:TOURNAMENTS_OFFERED]
        offered = dict.fromkeys(filter(None, [asked, *newest]))
        choices = [("", "Any"), *((each.pk, each.name) for each in offered)]
        self.fields["tournament"].widget.choices = choices
        for name in SET_BY_LINKS:
            if not self.data.get(name) and name not in self.errors:
                del self.fields[name]

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        for name in ("player", "opponent"):
            if fields.get(name) and not Player.objects.filter(name=fields[name]).exists():
                self.add_error(name, f"There is no player named {fields[name]}.")
        if fields.get("player") == "" and (fields.get("opponent") or fields.get("outcome")):
            self.add_error("player", "Say whose opponent or outcome you mean.")
        if fields.get("player") == "" and fields.get("version"):
            self.add_error("player", "Say whose version you mean.")
        if fields.get("round") or fields.get("table"):
            for name in ("tournament", "round", "table"):
                if name not in self.errors and not fields[name]:
                    self.add_error(name, "A table needs its tournament, its round and its number.")
        return fields

    def matches(self) -> MatchQuerySet:
        found, asked = newest_matches(), self.cleaned_data
        if self.errors:
            return found.none()
        if asked["game"]:
            found = found.filter(game=asked["game"])
        if asked["tournament"]:
            found = found.filter(tournament_id=asked["tournament"].pk)
        if asked["table"]:
            found = found.filter(pk__in=self._matches_at_table())
        if asked["version"]:
            found = found.with_version(asked["player"], asked["version"])
        if asked["player"]:
            return found.between(asked["player"], asked["opponent"], asked["outcome"])
        return found if asked["tournament"] else found.outside_ladders()

    def _matches_at_table(self) -> list[UUID]:
        """The ids of a table's matches. The page counts rounds and tables from 1."""
        asked = self.cleaned_data
        rotations = asked["tournament"].rotation_set.filter(
            round=asked["round"] - 1, table=asked["table"] - 1
        )
        first = rotations.defer("outcomes", "progress").order_by("number")[:TABLE_ROTATIONS]
        return [id for rotation in first for id in rotation.match_ids()]


def all_matches(request: HttpRequest) -> HttpResponse:
    return _listed(request)


def of_player(request: HttpRequest, name: str) -> HttpResponse:
    return _listed(request, player=get_object_or_404(Player, name=name.lower()).name)


def of_tournament(request: HttpRequest, id: UUID) -> HttpResponse:
    """Or of a competition's ladder."""
    return _listed(request, tournament=get_object_or_404(Tournament.with_ladders, pk=id).pk)


def _listed(request: HttpRequest, **given: object) -> HttpResponse:
    form = MatchFilter(request.GET.dict() | given)
    context = {"form": form, "page_obj": page_of(request, form.matches())}
    return render(request, "tournaments/matches.html", context | {"most": TABLE_ROTATIONS})
