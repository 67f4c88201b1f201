"""Run by `make bench`; docs/internals/performance.md has the figures."""
