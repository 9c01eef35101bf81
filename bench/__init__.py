"""Benchmarks. Each takes a JSON Lines corpus; docs/benchmarks.md has the commands."""
