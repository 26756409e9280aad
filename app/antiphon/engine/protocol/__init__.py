"""Prompts and replies as other programs send and expect them."""
