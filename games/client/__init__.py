"""Calling a Kortbord server over HTTP or a WebSocket, for the commands that need one."""
