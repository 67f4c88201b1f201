"""The public pages that belong to no one app."""
