"""The web process. Django runs on a few threads, and long polls wait on the event loop."""
