"""Utilities for all apps, independent of players. Importing this package loads no Django."""
