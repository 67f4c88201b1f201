"""Competitions: joining and handing in, the ladder, the deadline and the final."""
