"""The terminal: arguments, progress and wiring."""
