"""Fitting the model and its local layer. Nothing here is imported while serving."""
