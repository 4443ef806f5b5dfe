"""Pick rules, ranking, training and evaluation. Knows nothing of Discord, HTTP or SQL."""
