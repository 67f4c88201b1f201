"""The conventions that every endpoint of every app follows."""
