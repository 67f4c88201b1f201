"""A tournament as anyone may follow it."""
