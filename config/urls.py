from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from drf_spectacular.views import SpectacularSwaggerView

from config import errors
from config.monitoring import health, metrics
from config.schema import CachedSchemaView

admin.autodiscover()

urlpatterns = [
    path("api/v1/", include("games.api.urls")),
    path("api/v1/", include("players.api.urls")),
    path("api/v1/", include("tournaments.api.urls")),
    path("api/v1/", include("tournaments.api.competitions.urls")),
    path("api/schema/", CachedSchemaView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerView.as_view(), name="docs"),
    path("healthz", login_not_required(health.alive)),
    path("readyz", login_not_required(health.ready)),
    path("metrics", login_not_required(metrics.metrics)),
    path("admin/", admin.site.urls),
    path("", include("config.pages.urls")),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
