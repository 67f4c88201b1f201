"""Learning to play: observations, standard environments, training, and a match in review."""
