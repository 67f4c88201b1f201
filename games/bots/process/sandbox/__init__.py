"""Runs untrusted code under Landlock, seccomp and limits. See docs/reference/sandbox.md."""
