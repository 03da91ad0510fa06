"""Pure, synchronous work on text."""
