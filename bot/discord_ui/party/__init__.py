"""/party: a module for each of its screens, with the controls on it."""
