from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from players.admin.base import ServiceAdmin
from players.admin.display import badge
from players.pages.common import account_of


class SetupAdmin(ServiceAdmin):
    """For what an organiser sets up: one form creates and edits it, and tells its size."""

    for_organisers = True
    ordering = ("-created_at",)

    @admin.display(description="Status", ordering="status")
    def state(self, row: Any) -> str:
        return badge(row.status)

    def form_view(self, request: HttpRequest, row: Any) -> HttpResponse:
        """`row` is what to edit, or None for a new one."""
        raise NotImplementedError

    def size_of(self, request: HttpRequest) -> str:
        """How many matches the posted form comes to, in a sentence."""
        raise NotImplementedError

    def form_page(self, request: HttpRequest, template: str, form: Form, row: Any) -> HttpResponse:
        title = f"Edit {row}" if row else f"New {self.opts.verbose_name}"
        size_url = reverse(f"admin:tournaments_{self.opts.model_name}_size")
        return self.page(request, template, title=title, form=form, original=row, size_url=size_url)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request) and account_of(request).may_organise

    def get_urls(self) -> list[URLPattern]:
        guarded, name = self.admin_site.admin_view, f"tournaments_{self.opts.model_name}"
        return [
            path("size/", guarded(require_POST(self._size_view)), name=f"{name}_size"),
            self.row_url("edit", self.form_view),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return self.form_view(request, None)

    def _size_view(self, request: HttpRequest) -> HttpResponse:
        return HttpResponse(self.size_of(request), content_type="text/plain; charset=utf-8")
