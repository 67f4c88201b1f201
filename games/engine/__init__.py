"""Plays and replays any game. Pure: it knows no particular game and no server."""
