"""A table to watch, play or replay a match at, and each game's rules."""
