from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination

from players.common.api.inputs import Input
from players.common.refusals import Invalid


class Pagination(CursorPagination):
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 500

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return tuple(queryset.query.order_by)

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any] | None:
        try:
            return super().paginate_queryset(queryset, request, view)
        except (NotFound, ValidationError, ValueError, OverflowError, DataError):
            # An invalid cursor fails in many ways, as DRF passes it to the database unchecked.
            raise _bad_cursor() from None


class ListPagination(Pagination):
    """Pages of a list in memory. The cursor is a position in it."""

    offset_cutoff = 1_000_000

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any]:
        self.base_url, self.size = request.build_absolute_uri(), self.get_page_size(request) or 0
        try:
            cursor = self.decode_cursor(request)
        except NotFound:
            raise _bad_cursor() from None
        self.start, self.count = cursor.offset if cursor else 0, len(queryset)
        return list(queryset[self.start : self.start + self.size])

    def get_next_link(self) -> str | None:
        return self._link(self.start + self.size) if self.start + self.size < self.count else None

    def get_previous_link(self) -> str | None:
        return self._link(max(0, self.start - self.size)) if self.start else None

    def _link(self, start: int) -> str:
        return self.encode_cursor(Cursor(start, reverse=False, position=None))


def _bad_cursor() -> Invalid:
    return Invalid({"cursor": ["Not a cursor of this list. Follow `next`."]})


class PageQuery(Input):
    cursor = serializers.CharField(required=False, help_text="From `next` or `previous`.")
    limit = serializers.IntegerField(
        required=False, min_value=1, help_text="Results a page: 100 unless given, 500 at most."
    )
