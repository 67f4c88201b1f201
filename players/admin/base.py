"""What every page of the dashboard is built on. It shows rows, and only services change them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import DateTimeField, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin

from players.admin.display import admin_url, time_column
from players.models import Account
from players.pages.common import account_of, is_confirmed, refusal_as_message
from players.templatetags.moments import moment


@dataclass(frozen=True)
class Button:
    """A button on a row's page. It posts to the admin's method of the same name.

    The method takes the request, the row and the parts of `route`. It says what it did, or
    returns a page to show.
    """

    name: str
    route: str = ""
    question: str = ""
    """If set, it is asked first. `{0}` is the row, and the parts of `route` go by their names."""
    consequence: str = ""
    confirm: str = ""


class ServiceAdmin(ModelAdmin):  # type: ignore[misc]
    actions: ClassVar[tuple[str, ...] | None] = None
    list_per_page = 50
    change_list_template = "admin/dashboard/list.html"

    buttons: ClassVar[tuple[Button, ...]] = ()
    detail_template = "admin/dashboard/detail.html"
    for_organisers = False
    link_filters: ClassVar[tuple[str, ...]] = ()
    """Fields that a link may narrow the list by, beside those of `list_filter`."""

    def visible_to(self, account: Account) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.all()
        return rows

    def facts(self, row: Any) -> dict[str, object]:
        """What its page says of a row. Each is named, so a new secret is hidden by default."""
        return {}

    def detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {}

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shell = self.admin_site.each_context(request) | {"opts": self.opts}
        return TemplateResponse(request, template, shell | context)

    def get_list_display(self, request: HttpRequest) -> tuple[Any, ...]:
        times = {f.name: f for f in self.opts.fields if isinstance(f, DateTimeField)}
        return tuple(
            time_column(times[name]) if name in times else name for name in self.list_display
        )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return self.visible_to(account_of(request))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        account = request.user
        if not isinstance(account, Account):
            return False
        return account.may_use_dashboard if self.for_organisers else account.is_superuser

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        """Allow only the list's own filters. Any column would let `?seed__startswith=` spy."""
        offered = [getattr(each, "parameter_name", each) for each in self.list_filter]
        if not any(
            f"{lookup}__".startswith(f"{name}__") for name in (*offered, *self.link_filters)
        ):
            return False
        return bool(super().lookup_allowed(lookup, value, request))

    def row_url(self, name: str, view: Callable[[HttpRequest, Any], HttpResponse]) -> URLPattern:
        """The address of another page about one row. The view takes the request and the row."""

        def for_row(request: HttpRequest, object_id: str) -> HttpResponse:
            return view(request, self.find(request, object_id))

        url_name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        guarded: Callable[..., HttpResponse] = self.admin_site.admin_view(for_row)
        return path(f"<object_id>/{name}/", guarded, name=url_name)

    def get_urls(self) -> list[URLPattern]:
        buttons = [
            path(
                f"<object_id>/{button.name.replace('_', '-')}/{button.route}",
                self.admin_site.admin_view(self._button_view),
                {"button": button},
                name=f"{self.opts.app_label}_{self.opts.model_name}_{button.name}",
            )
            for button in self.buttons
        ]
        return [*buttons, *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = self.opts.verbose_name_plural.capitalize()
        response: HttpResponse = super().changelist_view(request, {"title": title})
        return response

    def change_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        row = self.find(request, object_id)
        if request.method not in ("GET", "HEAD"):
            raise PermissionDenied
        return self.detail_page(request, row)

    def detail_page(self, request: HttpRequest, row: Any, **more: Any) -> HttpResponse:
        facts = {
            label: moment(fact) if isinstance(fact, datetime) else fact
            for label, fact in self.facts(row).items()
            if fact not in (None, "")
        }
        context = {"title": str(row), "original": row, "facts": facts}
        context |= self.detail_context(request, row) | more
        return self.page(request, self.detail_template, **context)

    def _button_view(
        self, request: HttpRequest, object_id: str, button: Button, **parts: str
    ) -> HttpResponse:
        row = self.find(request, object_id)
        consequence = self.consequence_of(button, row, **parts)
        if is_confirmed(request, consequence):
            with refusal_as_message(request):
                done = getattr(self, button.name)(request, row, **parts)
                if isinstance(done, HttpResponse):
                    return done
                messages.success(request, done)
            return redirect(self.url_after_button(row))
        if not button.question:  # Signing in leads here, if the session had ended.
            messages.warning(request, "Nothing was done. Press the button again.")
            return redirect(self.url_after_button(row))
        return self.page(
            request,
            "admin/dashboard/confirm.html",
            title=button.question.format(row, **parts),
            consequence=consequence,
            confirm=button.confirm,
            original=row,
            back=self.url_after_button(row),
        )

    def consequence_of(self, button: Button, row: Any, **parts: str) -> str:
        return button.consequence

    def url_after_button(self, row: Any) -> str:
        return admin_url(row)

    def find(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        row = self.get_object(request, object_id)
        if row is None:
            raise Http404
        return row
