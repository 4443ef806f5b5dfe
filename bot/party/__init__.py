"""The watch party's use cases, which know nothing of Discord."""
