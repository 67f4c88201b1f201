from typing import Any

from django.core.cache import cache
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request


class CachedSchemaView(SpectacularAPIView):
    """The OpenAPI schema. A process generates it once in each format, because that is slow."""

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer = request.accepted_renderer

        def generate() -> Any:
            generator: Any = self.generator_class()
            return renderer.render(generator.get_schema(public=True), None, {})

        return HttpResponse(
            cache.get_or_set(f"schema:{renderer.format}", generate, timeout=None),
            renderer.media_type + (f"; charset={renderer.charset}" if renderer.charset else ""),
            headers={"Content-Disposition": f'inline; filename="Kortbord.{renderer.format}"'},
        )
