"""Commands for organisers. Neither loads Django."""
