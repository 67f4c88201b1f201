"""Run by `make bench`; docs/performance.md has the figures."""
