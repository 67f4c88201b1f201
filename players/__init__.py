"""Accounts, keys and players. As the lowest app, it also holds the `common` code."""
