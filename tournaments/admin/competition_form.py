"""The form that creates a competition or changes it."""

from datetime import datetime
from typing import Any

from django import forms
from django.forms import model_to_dict
from django.template.defaultfilters import pluralize

from players.common.refusals import Invalid
from players.models import Account
from players.pages.common import Form
from tournaments.admin.options import GameForm, match_seconds_field
from tournaments.formats.final import MATCHES_EACH, MOST_ROTATIONS
from tournaments.formats.limits import MOST_ENTRANTS
from tournaments.models import Competition, Tournament
from tournaments.models.competition import (
    BASELINE_MATCHES,
    LEAST_BOT_SECONDS,
    LEAST_FINAL_MINUTES,
    LONGEST_DESCRIPTION,
    MOST_BASELINE_MATCHES,
    MOST_FINAL_MINUTES,
    MOST_TEAM_SIZE,
)
from tournaments.services.competitions import baselines, organising
from tournaments.services.competitions.forecast import Forecast
from tournaments.services.organising import set_up_game
from tournaments.templatetags.limits import duration_in_words

A_CLASS = 30
SUGGESTED_MATCH_SECONDS, SUGGESTED_FINAL_MINUTES = 5, 8 * 60
WITHOUT_A_DEADLINE = "Leave it empty to close the competition yourself."


def to_the_minute(deadline: datetime | None) -> datetime | None:
    """A stored deadline as its field shows it, so that it does not seem changed."""
    return deadline and deadline.replace(second=0, microsecond=0)


class DeadlineField(forms.DateTimeField):
    """The page's script shows it in the browser's time zone."""

    def __init__(self, *, label: str, help_text: str) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        super().__init__(
            required=False, label=label, widget=widget, help_text=f"In UTC. {help_text}"
        )

    def to_python(self, value: Any) -> datetime | None:
        return super().to_python(organising.with_time_of_day(value))


class TextField(forms.CharField):
    """Text with line ends as they are stored, so that a browser's do not count as a change."""

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class PlayerNamesField(forms.MultipleChoiceField):
    """Check boxes for players' names. The service says which of them are allowed."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return value.isprintable()


class FinalForm(GameForm):
    """The fields that decide how many matches the final has."""

    seats = forms.IntegerField(initial=2, min_value=1, label="Seats at a table")
    max_members = forms.IntegerField(
        initial=MOST_ENTRANTS, min_value=1, max_value=MOST_ENTRANTS, label="Most members"
    )
    finalists = forms.IntegerField(
        required=False,
        initial=A_CLASS,
        min_value=1,
        max_value=MOST_ENTRANTS,
        label="Bots that you expect",
        help_text="Only to work out the size of the final.",
    )
    final_rotations = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_ROTATIONS,
        label="Rotations at a table",
        help_text="In one rotation, each bot takes each seat once. "
        f"Leave it empty for about {MATCHES_EACH:,} matches per bot.",
    )

    bot_seconds = forms.FloatField(
        initial=organising.usual_seconds,
        min_value=LEAST_BOT_SECONDS,
        label="Seconds for a move",
        help_text="If a bot takes longer, the server moves for it.",
    )
    match_seconds = match_seconds_field(SUGGESTED_MATCH_SECONDS)
    final_minutes = forms.FloatField(
        required=False,
        initial=SUGGESTED_FINAL_MINUTES,
        min_value=LEAST_FINAL_MINUTES,
        max_value=MOST_FINAL_MINUTES,
        label="Minutes for the final",
        help_text="The final ends within this time. Leave it empty for no limit.",
    )

    baselines = PlayerNamesField(
        required=False,
        help_text="Every bot is measured against each of these. They change nobody's rank. "
        "You can upload a reference bot of your own on the competition's page.",
    )
    baseline_matches = forms.IntegerField(
        required=False,
        initial=BASELINE_MATCHES,
        min_value=1,
        max_value=MOST_BASELINE_MATCHES,
        label="Matches against each baseline",
        help_text=f"With {BASELINE_MATCHES}, a score is accurate to about ±5 percentage points.",
    )

    def clean_baseline_matches(self) -> int:
        return int(self.cleaned_data["baseline_matches"] or BASELINE_MATCHES)

    def size(self) -> str:
        try:
            data = self.data_or_refusal()
            rules = {name: data[name] for name in ("game", "seats", "bot_seconds", "match_seconds")}
            set_up_game(ladder := Tournament(**rules, options=self.chosen_options() or {}))
        except Invalid as refusal:
            return refusal.in_words
        bots = min(data["finalists"] or A_CLASS, data["max_members"])
        competition = Competition(
            ladder=ladder,
            final_rotations=data["final_rotations"],
            final_minutes=data["final_minutes"],
            baseline_matches=data["baseline_matches"],
        )
        return forecast_in_words(Forecast(competition, bots, len(data["baselines"])))


class CompetitionForm(FinalForm):
    name = forms.CharField(max_length=100)
    description = TextField(
        required=False,
        max_length=LONGEST_DESCRIPTION,
        widget=forms.Textarea({"rows": 5}),
        help_text="Plain text, which anyone can read. Addresses become links.",
    )
    closes_at = DeadlineField(label="Deadline", help_text=WITHOUT_A_DEADLINE)
    team_size = forms.IntegerField(
        required=False,
        initial=1,
        min_value=1,
        max_value=MOST_TEAM_SIZE,
        label="Most members in a team",
        help_text="A team shares one bot. With 1, everyone works alone.",
    )
    ask_student_id = forms.BooleanField(
        required=False, label="Require a real name and a student id to join"
    )

    def __init__(self, account: Account, data: Any, competition: Competition | None) -> None:
        super().__init__(data, _as_initial(competition) if competition else None)
        offered = baselines.offered_by(competition.ladder.organiser if competition else account)
        names = dict.fromkeys([*map(str, offered), *self.initial.get("baselines", [])])
        self.fields["baselines"].widget.choices = [(name, name) for name in names]
        self.competition = competition
        if competition:
            self.remember_initial()

    @property
    def has_course_settings(self) -> bool:
        """Whether the optional part has something to show."""
        team_size = str(self["team_size"].value() or 1)
        return bool(self["baselines"].value() or self["ask_student_id"].value() or team_size != "1")

    def clean_team_size(self) -> int:
        return int(self.cleaned_data["team_size"] or 1)

    def save(self, by: Account) -> Competition | None:
        """None if that is refused, and the form then says why."""
        if (options := self.chosen_options()) is None:
            return None
        fields = self.changes() if self.competition else self.cleaned_data | {"options": options}
        fields.pop("finalists", None)
        with self.refusal_as_errors():
            if self.competition:
                return organising.edit(by, self.competition.pk, **fields)
            return organising.create_competition(by, **fields)
        return None


class CopyForm(Form):
    name = forms.CharField(max_length=100)
    closes_at = DeadlineField(label="Deadline", help_text=WITHOUT_A_DEADLINE)
    members = forms.BooleanField(
        required=False,
        label="Also copy the members, their teams and bots, and the staff",
        help_text="Choose this for the next milestone of a course, but not for next year's course.",
    )


def forecast_in_words(forecast: Forecast) -> str:
    final, bots = forecast.final, f"{forecast.bots:,} bot{pluralize(forecast.bots)}"
    server = f"on this server, which has {forecast.workers} worker{pluralize(forecast.workers)}"
    if not (minutes := forecast.competition.final_minutes):
        kind = f"{final.plan.rounds} Swiss rounds" if final.plan.rounds else "a round robin"
        return (
            f"With {bots}, the final is {kind} of {final.matches:,} matches, "
            f"{final.matches_each:,} for each. If every bot uses all its time, they take about "
            f"{duration_in_words(forecast.worst_seconds)} {server}."
        )
    words = (
        f"With {bots}, each plays up to {final.matches_each:,} matches in the final. If every bot "
        f"uses all its time, each plays about {forecast.fewest_matches_each:,} {server}. "
        f"A score is then accurate to ±{forecast.margin * 100:.1f} percentage points."
    )
    if forecast.worst_round_seconds > 60 * minutes:
        first = duration_in_words(forecast.worst_round_seconds)
        words += f" The first round is always played, and could take {first}."
    return words


def _as_initial(competition: Competition) -> dict[str, Any]:
    rules = model_to_dict(competition.ladder, organising.LADDER_FIELDS)
    names = [player.name for player in baselines.of(competition)]
    others = {"closes_at": to_the_minute(competition.closes_at), "baselines": names}
    return rules | model_to_dict(competition, exclude=["baselines", "staff"]) | others
