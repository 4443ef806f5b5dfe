"""Scoring the model beside simple baselines, on people left out of training. Never used in serving."""
