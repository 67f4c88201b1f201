"""Machine learning: observations, standard environments, training and match reviews."""
