"""Choosing, fetching and loading models."""
