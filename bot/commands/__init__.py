"""Every command and button, written once for all platforms."""
