"""Small pieces of the dashboard's HTML. Whatever they are given is escaped."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import admin
from django.db.models import DateTimeField, Model
from django.forms.utils import pretty_name
from django.template.defaultfilters import yesno
from django.urls import reverse
from django.utils.html import format_html

from players.templatetags.moments import moment


def admin_url(row: Model, view: str = "change") -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{view}", args=[row.pk])


def link(url: str, text: object) -> str:
    return format_html('<a class="kb-link" href="{}">{}</a>', url, text)


def link_to(row: Model | None) -> str | None:
    return link(admin_url(row), row) if row else None


def badge(status: str) -> str:
    return format_html('<span class="kb-badge" data-status="{0}">{0}</span>', status)


def time_column(field: "DateTimeField[Any, Any]") -> Callable[[Model], str | None]:
    """A list's column that shows this field as every other time is shown."""

    @admin.display(description=field.verbose_name, ordering=field.name)
    def time(row: Model) -> str | None:
        return moment(at) if (at := getattr(row, field.name)) else None

    return time


def settings_in_words(settings: Mapping[str, object]) -> dict[str, object]:
    return {pretty_name(name): _in_words(value) for name, value in settings.items()}


def _in_words(value: object) -> str:
    return pretty_name(str(yesno(value) if isinstance(value, bool) else value))
