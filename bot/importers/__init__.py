"""Files to plain messages."""
