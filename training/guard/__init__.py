"""Trains the guard, which tells lines that could hurt. docs/guard.md describes the steps."""
