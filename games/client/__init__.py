"""Calling a Kortbord server over HTTP, for the commands that need one."""
