"""The shell of the admin dashboard."""
