"""Signing in, and an account's own players and keys."""
