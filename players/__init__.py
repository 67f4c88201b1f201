"""Accounts, keys and players. The lowest app, so it also holds what every app builds on."""
