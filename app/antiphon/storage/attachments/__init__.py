"""Turning users' files into text that a model can read."""
