"""Loads Django in a worker's pool process. On macOS those are spawned, and inherit nothing."""

import django
from django.apps import apps

if not apps.ready:
    django.setup()
