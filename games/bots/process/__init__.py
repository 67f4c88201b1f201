"""Running a bot's file in a child process, and asking it for moves."""
