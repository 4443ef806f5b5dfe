"""The fitted model as plain arrays, and how it reads a list and scores a title."""
