"""The web process: Django on a few threads, and the waiting that needs none."""
