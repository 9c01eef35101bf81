"""Trains the networks that ship with the bot. See docs/critic.md and docs/guard.md."""
