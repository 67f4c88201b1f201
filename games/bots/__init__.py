"""Bots that play any game, and the loop that seats them. Pure, like the engine."""
