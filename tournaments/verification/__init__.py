"""Checking records and exports with nothing but the file. Pure: it needs no server."""
