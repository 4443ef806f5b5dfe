"""Pure functions from the bytes of a reply to our own types."""
