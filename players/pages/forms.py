from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.forms import model_to_dict
from django.http import QueryDict

from players.models import Account, Player
from players.pages.common import Form, PlayerNameField
from players.refusals import BadCredentials


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": BadCredentials().detail}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class PasswordForm(Form):
    """It applies Django's password validators, for `account` or for the form's `username`."""

    password = forms.CharField(
        max_length=1000,
        strip=False,
        help_text="Use at least 8 characters. It must not be a common password, only digits, "
        "or close to the username.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, *args: Any, account: Account | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._account = account

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        account = self._account or Account(username=self.data.get("username", ""))
        validate_password(password, account)
        return password


class NewPasswordForm(PasswordForm):
    again = forms.CharField(
        strip=False,
        label="The password again",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if "again" in fields and fields.pop("again") != self.data.get("password"):
            self.add_error("again", "The two passwords differ.")
        return fields


class SignUpForm(NewPasswordForm):
    username = forms.CharField(
        max_length=150,
        help_text="Anyone can see it. Use the letters A-Z or a-z, digits and @.+_- only.",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "off"}),
    )
    field_order = ["username"]


class JsonObjectField(forms.JSONField):
    widget = forms.TextInput

    def prepare_value(self, value: Any) -> Any:
        return "" if value is None else super().prepare_value(value)

    def validate(self, value: Any) -> None:
        if not isinstance(value, dict | None):
            raise forms.ValidationError("Must be a JSON object.")


class NewPlayerForm(Form):
    name = PlayerNameField(help_text="Permanent, and part of its address.")
    display_name = forms.CharField(required=False, max_length=100, help_text="Optional.")
    bot = forms.CharField(
        required=False,
        max_length=255,
        label="Hosted bot",
        help_text="The name of a bot that is on the server, such as search.",
    )
    params = JsonObjectField(
        required=False,
        label="The bot's parameters",
        help_text='Optional JSON, such as {"simulations": 500}.',
    )


class ProfileForm(Form):
    display_name = forms.CharField(required=False, max_length=100)
    max_matches = forms.IntegerField(
        min_value=1, max_value=1000, label="Tournament matches at once, at most"
    )
    invitable = forms.BooleanField(required=False, label="Any organiser may enter it")
    accepts_challenges = forms.BooleanField(
        required=False,
        label="Anyone may play this bot",
        help_text="The page Players then lists it while it is online. Such matches are not rated.",
    )

    def __init__(self, player: Player, data: QueryDict | None = None) -> None:
        saved = model_to_dict(player, list(self.base_fields))
        super().__init__(data, initial=saved, auto_id=f"player-{player.pk}-%s")
        self.remember_initial()


class ChangePasswordForm(NewPasswordForm):
    old = forms.CharField(
        strip=False,
        label="Your present password",
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["old"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].label = "New password"


class NewKeyForm(Form):
    label = forms.CharField(required=False, max_length=100, label="What is the new key for?")
