"""Handing in a bot. These pages are in this app as they say where a version counts."""
