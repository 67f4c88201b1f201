"""Many matches between a few bots, with no server."""
