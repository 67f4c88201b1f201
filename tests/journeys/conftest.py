"""Whole jobs, done in a real browser on a real server."""

from tests.live.conftest import new_player, server  # noqa: F401
