"""The work that keeps the data fresh, and its schedule."""
