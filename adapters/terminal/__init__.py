"""The `imitate` program: its commands, its chat and the wiring."""
