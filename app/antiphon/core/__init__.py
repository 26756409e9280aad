"""Frozen values and errors that the other packages share."""
