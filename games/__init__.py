"""Matches, and the engine, rules and bots that play them."""
