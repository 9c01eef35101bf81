"""Redis, and nothing about chat."""
