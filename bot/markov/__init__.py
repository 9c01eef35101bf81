"""From counts to a new line."""
