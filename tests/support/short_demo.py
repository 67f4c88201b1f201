"""The `kortbord` command, with one rotation in the demo. `search` takes a minute over all five."""

import os
from importlib import import_module

import django

from config.cli import main

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    import_module("config.cli.demo").ROTATIONS = 1
    main()
