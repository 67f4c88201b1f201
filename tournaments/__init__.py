"""Scheduling many matches and ranking their players."""
