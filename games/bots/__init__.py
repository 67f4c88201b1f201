"""What a bot is, how one is loaded, and the loop in which bots take their turns."""
