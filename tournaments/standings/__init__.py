"""From results to standings. Pure, so that the server and `verify` count in the same way."""
