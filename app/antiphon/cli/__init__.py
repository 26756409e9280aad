"""Entry points: they build and wire the parts, and own start-up and shutdown order."""
