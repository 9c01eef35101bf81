"""From a message as typed to tokens, and back."""
