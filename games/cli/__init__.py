"""Commands that play without a server of their own. None of them loads Django."""
