"""The Discord front end: commands parse, call one use case, and draw."""
