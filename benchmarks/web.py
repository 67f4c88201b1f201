"""`kortbord web` with one more route: an empty DRF view, behind the same server and middleware."""

import os
from importlib import import_module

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
    import_module("config.cli.roles").web()
