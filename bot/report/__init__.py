"""One self-contained page of plots about the stored data."""
