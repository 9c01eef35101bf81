"""What the bot does. It knows no platform and no Redis key."""
