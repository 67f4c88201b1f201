"""`kortbord web` with one more route: an empty DRF view, behind the same server and middleware.

`BENCHMARK_WITHOUT` switches off one optimisation, so that its gain can be measured.
"""

import os
from functools import partial
from importlib import import_module
from unittest.mock import patch

import django
from django.urls import path

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()

    from rest_framework.request import Request
    from rest_framework.response import Response
    from rest_framework.views import APIView

    class Empty(APIView):
        authentication_classes = ()

        def get(self, request: Request) -> Response:
            return Response({})

    import_module("config.urls").urlpatterns.insert(0, path("api/v1/empty/", Empty.as_view()))
    match os.environ.get("BENCHMARK_WITHOUT"):
        case "shared key look-ups":
            patch("config.web.key_lookups.PLAYING_PATHS", ()).start()
        case "turn summaries":
            patch(
                "games.api.news.NewsEndpoint._fetch",
                lambda view, since: view.waiter.run(partial(view._read, since)),
            ).start()
    import_module("config.cli.roles").web()
